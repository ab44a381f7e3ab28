import type { FactpinDefinition } from '../../../engine/formats/factpin/schema.ts';
import type { LevelFacts, LevelOffer } from '../../../engine/infer/inputs/levels.ts';
import { wantedOf, listedBy, type Level } from '../../../engine/run/for-each.ts';
import { ask } from '../../extension.ts';
import { useLoaded } from '../../kit/hooks.ts';
import { isSameLevel } from '../edits.ts';

export interface Facts {
  /** Those that the definition has not taken. */
  offers: LevelOffer[];
  /** Nothing, until the page has been looked at. */
  of(level: Level): LevelFacts | undefined;
}

/** The user has said that the button beside the level's control is not needed. */
export const NOT_PRESSED = 'Its button is not pressed';

/** What the page says about the definition's inputs. */
export function useInputFacts(
  { records, namespaces, forEach = [] }: FactpinDefinition,
  snapshot: string | undefined,
): Facts {
  // A tick or a pasted line changes nothing of this, so the page is asked about the controls alone.
  const asked = forEach
    .filter((level) => 'selector' in level)
    .map((level) => ({ ...level, only: undefined, except: undefined, values: undefined }));
  const text = JSON.stringify({ factpin: 1, records, namespaces, forEach: asked });
  const { value } = useLoaded(
    async () => (snapshot ? { asked, ...(await ask('findInputFacts', { text, snapshot })) } : undefined),
    [text, snapshot],
  );
  return {
    offers: (value?.offers ?? []).filter(({ level }) => !forEach.some((each) => isSameLevel(each, level))),
    of: (level) => value?.levels[value.asked.findIndex((each) => isSameLevel(each, level))],
  };
}

/** How many inputs the level gives on this page. Nothing, where only a run can tell. */
export function countOf(level: Level, facts: Facts): number | undefined {
  const labels = facts.of(level)?.labels;
  return listedBy(level)?.length ?? (labels?.length ? wantedOf(level, labels).length : undefined);
}

/** The level's control has a button that may change something, and the user has yet to say whether it is pressed. */
export function asksAboutButton(level: Level & { $comment?: unknown }, facts: Facts): boolean {
  return !!facts.of(level)?.button && !('submit' in level && level.submit) && level.$comment !== NOT_PRESSED;
}
