// Everything that can be known without touching the page.
import type { Action } from '../../engine/run/actions.ts';
import { canonicalJson, sha256 } from '../../engine/hash.ts';
import { matchesUrl } from '../../engine/formats/match.ts';
import { missingDefinition, otherPage, type Command } from '../../protocol/command.ts';
import { refusalOf } from '../../model/result.ts';
import { definitions } from '../../store/definitions/definitions.ts';
import { ParserDefinitionConflictError } from '../../model/registry.ts';
import { callEngine } from '../engine.ts';
import type { ParserJob } from '../../protocol/job.ts';

// Text to be typed is left out: it may be a password, and receipts reach the disk.
export const fingerprintOf = ({ action, parsers, snapshot = '', url }: Command): string =>
  sha256(canonicalJson([action?.type, action?.selector, parsers, snapshot, url]));

/** All are validated before any is cached. */
async function cacheDelivered({ capture }: Command): Promise<void> {
  const compiling = (capture?.parser_definitions ?? []).map(({ definition, ...identity }) =>
    callEngine('compile', { text: JSON.stringify(definition), identity }),
  );
  for (const summary of await Promise.all(compiling)) await definitions.register(summary);
}

export async function jobsOf(command: Command): Promise<ParserJob[]> {
  await cacheDelivered(command);
  return Promise.all(
    command.parsers.map(async (request) => {
      const record = await definitions.get(request);
      if (record && request.hash && record.ref.hash !== request.hash)
        throw new ParserDefinitionConflictError(request);
      if (record?.status === 'active') return { request, definition: record };
      if (request.required) throw refusalOf(missingDefinition(request));
      return { request };
    }),
  );
}

/** The command's own action, else those of its definitions. Definitions that share theirs apply them once. */
export function actionsOf({ action }: Command, jobs: ParserJob[]): Action[] {
  if (action) return [action];
  const lists = jobs.map(({ definition }) => definition?.actions ?? []);
  return [...new Map(lists.map((list) => [JSON.stringify(list), list])).values()].flat();
}

/** A definition's own actions are for its own page. A command's action may be what leads there. */
export function checkPage({ action }: Command, jobs: ParserJob[], url: string): void {
  for (const { request, definition } of action ? [] : jobs) {
    if (
      definition &&
      (request.required || definition.actions.length) &&
      !matchesUrl(definition.match.urls, url)
    )
      throw refusalOf(otherPage(definition.name, url));
  }
}
