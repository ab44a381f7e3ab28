import { captureCommand } from '../../protocol/command.ts';
import { attempt, fail } from '../../model/result.ts';
import { definitions } from '../../store/definitions/definitions.ts';
import { offeredFor, readUses } from '../../store/definitions/matching-definitions.ts';
import type { DefinitionRecord } from '../../model/registry.ts';
import { notReviewed, reviewOf } from '../../store/definitions/review.ts';
import { writeActivity } from '../../store/session.ts';
import { requireAccess } from '../tabs/access.ts';
import { runCommand } from './commands.ts';
import { showsFile } from '../documents.ts';

async function definitionFor(tabId: number): Promise<DefinitionRecord> {
  const { url } = await requireAccess(tabId);
  const [records, isFile] = await Promise.all([definitions.list(), showsFile(tabId)]);
  return (
    offeredFor(records, url, await readUses(records, url), isFile).meant[0] ??
    fail('no_definition', 'No definition is meant for this page.', 'Choose or import one in the panel.')
  );
}

/** The panel follows this by the tab's activity. */
export async function captureByShortcut(tabId: number): Promise<void> {
  const chosen = await attempt(async () => {
    const definition = await definitionFor(tabId);
    if ((await reviewOf(definition)) !== 'none') notReviewed(definition);
    return definition;
  });
  if (chosen.ok) await attempt(() => runCommand(captureCommand(tabId, chosen.value.ref)));
  else await writeActivity(tabId, { state: 'failed', problem: chosen.problem });
}
