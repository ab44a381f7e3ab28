// Pages show many values twice: for small screens, for screen readers, or in the words of a button.
import { closest } from '../../tree/tree.ts';
import { sampleOf } from '../page-index/relations.ts';
import type { Member } from '../page-index/slots.ts';
import type { ColumnCandidate } from './column-candidates.ts';
import { COLUMNS } from '../weights.ts';

const squeeze = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** Whether a column says nothing that another does not: the same words, or those with "Add … to cart" around. */
function repeatsColumn(
  draft: ColumnCandidate,
  other: ColumnCandidate,
  sample: readonly Member[],
  squeezed: (draft: ColumnCandidate, row: number) => string,
): boolean {
  if (
    (draft.role === 'link' || draft.role === 'image' || other.role === 'link' || other.role === 'image') &&
    draft.role !== other.role
  )
    return false;
  const rests = new Set<string>();
  let misses = 0;
  for (const { row } of sample) {
    const [mine, theirs] = [squeezed(draft, row), squeezed(other, row)];
    const within = theirs.length > 8 ? mine.indexOf(theirs.slice(0, 16)) : -1;
    if (theirs && mine === theirs) rests.add('');
    else if (within > 0) rests.add(mine.slice(0, within));
    else if (within === 0 && mine.startsWith(theirs) && theirs.length < 190)
      rests.add(mine.slice(theirs.length));
    else if (!(mine.length > 15 && theirs.startsWith(mine)) && ++misses > sample.length * COLUMNS.copyMisses)
      return false;
  }
  return rests.size <= 1;
}

/** Such as "Threads: 12 Posts: 80", a summary for small screens of what other columns hold. */
function joinsColumns(
  draft: ColumnCandidate,
  all: readonly ColumnCandidate[],
  sample: readonly Member[],
): boolean {
  const holds = (other: ColumnCandidate): boolean =>
    other !== draft &&
    sample.every(({ row }) => other.values[row] && draft.values[row]!.includes(other.values[row]));
  const parts = draft.role === 'text' && sample.length > 2 ? all.filter(holds) : [];
  const rest = ({ row }: Member): string =>
    parts
      .map(({ values }) => values[row]!)
      .sort((a, b) => b.length - a.length)
      .reduce((text, part) => text.replace(part, ''), draft.values[row]!);
  return (
    parts.length > 1 &&
    sample.every((member) => rest(member) === rest(sample[0]!) && /\p{L}{3}/u.test(rest(member)))
  );
}

/** A price and a total may be equal on one page and differ on the next. Only their names tell them from a copy. */
export const isFigure = (text: string | undefined): boolean =>
  !!text && text.length < 25 && /^\D{0,5}\d/.test(text);

export function withoutCopies(drafts: readonly ColumnCandidate[]): Set<ColumnCandidate> {
  const known = new Map<string, string>();
  const squeezed = ({ values, role }: ColumnCandidate, row: number): string => {
    const text = values[row] ?? '';
    if (role === 'link' || role === 'image' || text.length < 4) return text;
    return known.get(text) ?? known.set(text, squeeze(text.slice(0, 200))).get(text)!;
  };
  const inHeading = ({ members: [first] }: ColumnCandidate): number =>
    Number(!!closest(first!.element, (each) => /^h\d$/.test(each.name)));
  const kept = new Set(drafts);
  // The last to be tried is the one that stays: the fullest, then a heading, then the first on the page.
  for (const draft of drafts
    .toReversed()
    .sort((a, b) => a.members.length - b.members.length || inHeading(a) - inHeading(b))) {
    const sample = sampleOf(draft.members, 12);
    const { row } = sample[0]!;
    const others = [...kept].filter((other) => other !== draft && other.values[row]);
    const mayDiffer = (other: ColumnCandidate): boolean =>
      !!draft.label ||
      (isFigure(draft.values[row]) &&
        other.members.length === draft.members.length &&
        other.values[row] === draft.values[row]);
    if (
      others.some((other) => !mayDiffer(other) && repeatsColumn(draft, other, sample, squeezed)) ||
      joinsColumns(draft, others, sample)
    )
      kept.delete(draft);
  }
  return kept;
}
