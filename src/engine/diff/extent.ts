// How much of its list a run has read, which decides what may be concluded from a row or a value that it lacks.
import { addTo } from '../grouping.ts';
import { inputName } from '../run/inputs.ts';
import type { Issue, Run } from '../run/run.ts';
import { NOT_SEARCHED } from '../run/verdict.ts';
import { isOnWeb, listOfRun, relationOf } from './same-list.ts';

/**
 * - `whole`: all of it.
 * - `start`: from its first row on, with no proof of the end, as of an endless scroll.
 * - `window`: all of a range of dates, which has moved since the earlier run.
 * - `part`: any of it may be missing.
 */
export type Extent = 'whole' | 'start' | 'window' | 'part';

/** Doubts that are about values, and leave the rows as the site has them. */
const OF_VALUES = /^(drift_\w+|text_recognised|values_unsure|count_missing|possible_repeat)$/;

function extentBy(doubts: readonly Issue[], { traversal }: Run): Extent {
  // A result that was made without signs of more has only its own word for being whole.
  const open = doubts.filter(({ code, message }) => !OF_VALUES.test(code) && message !== NOT_SEARCHED);
  if (!open.length) return 'whole';
  // Only a whole list has a report. A recording may have passed over any page.
  return traversal.report && open.every(({ code }) => code === 'end_unproven') ? 'start' : 'part';
}

export interface Reach {
  /** For the input of this name, or for a run without inputs. */
  extentOf: (input: string) => Extent;
  notes: string[];
}

function ofInputs(later: Run, fields: readonly string[]): Reach {
  const { doubts, issues } = later.verdict;
  // A doubt about one input begins with its name, which may itself hold a colon.
  const doubtsOf = new Map<string, Issue[]>();
  for (const doubt of doubts)
    for (const { index } of doubt.message.matchAll(/: /g))
      addTo(doubtsOf, doubt.message.slice(0, index), doubt);
  // These speak of the definition, and so of every input.
  const mayNotFit =
    issues.some(({ code }) => code.startsWith('drift_')) || doubts.some(({ code }) => code === 'no_rows');
  const extents = new Map<string, Extent>();
  for (const { params, result } of later.traversal.inputs!) {
    const name = fields.flatMap((id) => params[id] ?? []).join(', ');
    const isRead = result && result !== 'incomplete' && !mayNotFit;
    const extent = isRead ? extentBy(doubtsOf.get(inputName(params)) ?? [], later) : 'part';
    // Several views may make one input together.
    extents.set(
      name,
      !extents.has(name) || (extents.get(name) === 'whole' && extent === 'whole') ? extent : 'part',
    );
  }
  const unsure = [...extents].flatMap(([name, extent]) => (extent === 'whole' ? [] : name));
  const named = unsure.slice(0, 3).join('; ') + (unsure.length > 3 ? `; ${unsure.length - 3} more` : '');
  return {
    extentOf: (input) => extents.get(input) ?? 'part',
    notes: unsure.length
      ? [
          `The later run may not have read all of these, so what they lack is not seen rather than removed: ${named}.`,
        ]
      : [],
  };
}

const NOTES: Record<Extent, string[]> = {
  whole: [],
  start: [
    'Nothing shows that the later run reached the end, so what it lacks there is not seen rather than removed.',
  ],
  window: ['The range of dates has moved, so what has left it is not seen rather than removed.'],
  part: ['Nothing shows that the later run is whole, so what it lacks is not seen rather than removed.'],
};

/** How much of the earlier run's list the later run has read. */
export function reachOf(earlier: Run, later: Run, inputFields: readonly string[]): Reach {
  const all = (extent: Extent, notes = NOTES[extent]): Reach => ({ extentOf: () => extent, notes });
  const lists = [listOfRun(earlier), listOfRun(later)] as const;
  // Two saved copies of a page, or a site that has moved, have other addresses for the same list.
  const isOneSite = lists.every(isOnWeb) && lists[0].page.split('/')[2] === lists[1].page.split('/')[2];
  const [was, is] = lists.map((list) => ({ ...list, ...(!isOneSite && { page: '' }) }));
  const relation = relationOf(was!, is!);
  if (!later.complete && (!inputFields.length || relation.kind === 'other'))
    return all('part', ['The later run is incomplete, so what it lacks is not seen rather than removed.']);
  if (relation.kind === 'other')
    return all('part', [
      `The runs read different lists: ${relation.difference}. What the later one lacks is not seen rather than removed.`,
    ]);
  const narrowed = (extent: Extent): Extent =>
    relation.kind === 'moved' && extent !== 'part' ? 'window' : extent;
  if (inputFields.length) {
    const { extentOf, notes } = ofInputs(later, inputFields);
    return { extentOf: (input) => narrowed(extentOf(input)), notes: [...notes, ...NOTES[narrowed('whole')]] };
  }
  const read = new Set(is!.inputs);
  return all(
    narrowed(was!.inputs?.some((name) => !read.has(name)) ? 'part' : extentBy(later.verdict.doubts, later)),
  );
}

/**
 * The rows that are proved to be gone, of those that have no partner. `places` has for each earlier row the position of
 * its partner in the later run. Where the end of a list is in doubt, a row is gone only if the run read on past its place.
 */
export function goneRange(
  extent: Extent,
  places: readonly (number | undefined)[],
): [start: number, end: number] {
  if (extent === 'whole') return [0, places.length];
  const found = places.filter((place) => place !== undefined);
  // In a list that was put in another order, a row may have moved to the part that was not read.
  if (extent === 'part' || found.some((place, at) => place < (found[at - 1] ?? 0))) return [0, 0];
  const isFound = (place: number | undefined): boolean => place !== undefined;
  return [extent === 'window' ? places.findIndex(isFound) : 0, places.findLastIndex(isFound)];
}
