import { EXPORT_FORMATS, exportFileName, exportRows, jsonBlob } from '../engine/export/export.ts';
import type { TopicCalls } from '../protocol/calls/worker.ts';
import type { Handlers } from '../protocol/rpc.ts';
import { fail } from '../model/result.ts';
import { definitionOf } from '../model/compile-cache.ts';
import { storedRun } from './stored.ts';
import { runWithoutTokens } from '../engine/run/tokens.ts';

export const exportHandlers: Handlers<TopicCalls<'exporting'>> = {
  outcome: async ({ runId, definition }) => definitionOf(definition).outcome(await storedRun(runId)),
  async buildExport(request) {
    const { runId, definition, records, region } = request;
    const run = await storedRun(runId);
    const format = request.format === 'run' ? 'json' : EXPORT_FORMATS.find((each) => each === request.format);
    if (!format)
      fail(
        'bad_request',
        `There is no format "${request.format}".`,
        `Use run, ${EXPORT_FORMATS.join(', ')}.`,
      );
    const fileName = exportFileName(definition?.name ?? run.definition.parser_id, run, format);
    if (format !== 'json') return { blob: await exportRows(run, format, { records, region }), fileName };
    const asOutcome = request.format === 'json' && definition;
    return {
      blob: jsonBlob(asOutcome ? definitionOf(definition).outcome(run) : runWithoutTokens(run)),
      fileName,
    };
  },
};
