import { matchesUrl } from '../engine/formats/match.ts';
import { captureCommand } from '../protocol/command.ts';
import { attempt, fail } from '../protocol/result.ts';
import { definitions } from '../store/definitions.ts';
import type { DefinitionRecord } from '../store/registry.ts';
import { notReviewed, reviewOf } from '../store/review.ts';
import { listRuns } from '../store/runs.ts';
import { writeActivity } from '../store/session.ts';
import { requireAccess } from './access.ts';
import { runCommand } from './commands.ts';

/**
 * The definition that was last registered for the page or run on it. One that names no address fits any page,
 * so it counts only where it has run before: a key press must not apply its actions to a strange site.
 */
async function definitionFor(url: string): Promise<DefinitionRecord> {
  const [records, runs] = await Promise.all([definitions.list(), listRuns()]);
  const page = (address: string): string => address.replace(/[?#].*/, '');
  const lastUse = ({ ref, match, registeredAt }: DefinitionRecord): string => {
    const ran =
      runs.find((run) => run.definition.hash === ref.hash && page(run.url) === page(url))?.updatedAt ?? '';
    return match.urls.length && registeredAt > ran ? registeredAt : ran;
  };
  const [best] = records
    .filter((record) => record.status === 'active' && matchesUrl(record.match.urls, url) && lastUse(record))
    .sort((a, b) => lastUse(b).localeCompare(lastUse(a)));
  return (
    best ??
    fail('no_definition', 'No definition is meant for this page.', 'Choose or import one in the panel.')
  );
}

/** The panel follows this by the tab's activity. */
export async function captureByShortcut(tabId: number): Promise<void> {
  const chosen = await attempt(async () => {
    const definition = await definitionFor((await requireAccess(tabId)).url);
    if ((await reviewOf(definition)) !== 'none') notReviewed(definition);
    return definition;
  });
  if (chosen.ok) await attempt(() => runCommand(captureCommand(tabId, chosen.value.ref)));
  else await writeActivity(tabId, { state: 'failed', problem: chosen.problem });
}
