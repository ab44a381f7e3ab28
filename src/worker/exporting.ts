import { EXPORT_FORMATS, exportFileName, exportRows, jsonBlob } from '../engine/export/export.ts';
import type { AnswerOf, RequestOf } from '../protocol/rpc.ts';
import type { EngineCalls } from '../protocol/engine.ts';
import { fail } from '../model/result.ts';
import { definitionOf } from '../model/compile-cache.ts';
import { storedRun } from './stored.ts';

export async function outcomeOf({ runId, definition }: RequestOf<EngineCalls, 'outcome'>): Promise<unknown> {
  return definitionOf(definition).outcome(await storedRun(runId));
}

export async function buildExport(
  request: RequestOf<EngineCalls, 'buildExport'>,
): Promise<AnswerOf<EngineCalls, 'buildExport'>> {
  const { runId, definition, records } = request;
  const run = await storedRun(runId);
  const format = request.format === 'run' ? 'json' : EXPORT_FORMATS.find((each) => each === request.format);
  if (!format)
    fail('bad_request', `There is no format "${request.format}".`, `Use run, ${EXPORT_FORMATS.join(', ')}.`);
  const fileName = exportFileName(definition?.name ?? run.definition.parser_id, run, format);
  if (format !== 'json') return { blob: await exportRows(run, format, { records }), fileName };
  const asOutcome = request.format === 'json' && definition;
  return { blob: jsonBlob(asOutcome ? definitionOf(definition).outcome(run) : run), fileName };
}
