// An element that holds several values, on lines of their own or after labels, gives a column for each.
import { groupBy } from '../../grouping.ts';
import { kindOf } from '../../values/classify.ts';
import { textParts, type PartName, type TextPart } from '../../tree/text-parts.ts';
import { closest } from '../../tree/tree.ts';
import type { PageIndex } from '../page-index/page-index.ts';
import { maxBy, sampleOf, shareOf } from '../page-index/relations.ts';
import type { Member } from '../page-index/slots.ts';
import { readDate } from '../../values/dates/date.ts';
import { GROUPS, PARTS } from '../weights.ts';

const textOf = (pageIndex: PageIndex, { nodes }: TextPart): string =>
  nodes.map((node) => pageIndex.text(node)).join(' ');

/** Whether all its words are those of links or buttons. */
function isClickable(pageIndex: PageIndex, { nodes }: TextPart): boolean {
  return nodes.every(
    (node) =>
      !/[\p{L}\p{N}]/u.test(pageIndex.text(node)) ||
      closest(node, ({ name }) => name === 'a' || name === 'button'),
  );
}

/** The lines to read, where the last one takes any that follow. A line that may have moved up is not read by itself. */
function linesToRead(pageIndex: PageIndex, all: readonly TextPart[][]): PartName[] | undefined {
  const rows = all.filter(({ length }) => length);
  if (!rows.length) return [];
  const counts = groupBy(rows, ({ length }) => length);
  const usual = maxBy(counts.values(), ({ length }) => length)![0]!.length;
  const most = Math.max(...counts.keys());
  const sample = sampleOf(rows, PARTS.sampled);
  const isLong = (part: TextPart): boolean => textOf(pageIndex, part).length > PARTS.lineLength;
  if (most > PARTS.mostLines || (counts.size > 1 && shareOf(sample, ([first]) => isLong(first!)) > 0.5))
    return undefined;
  const numbered = (count: number): PartName[] =>
    Array.from({ length: count }, (_, at) => ({ line: at + 1 }));
  // A last column that took the rest would take the links too.
  if (shareOf(sample, (lines) => lines.length > 1 && isClickable(pageIndex, lines.at(-1)!)) > 0.5)
    return numbered(most);
  const isOfOneKind = (at: number): boolean => {
    const kinds = sample.flatMap((lines) => (lines[at] ? kindOf(textOf(pageIndex, lines[at])) : []));
    return shareOf(kinds, (kind) => kind === kinds[0]) >= PARTS.oneKind;
  };
  let last = Math.min(2, most);
  while (last < usual && (counts.size === 1 || isOfOneKind(last - 1))) last++;
  return [...numbered(last - 1), { line: `${last}+` }];
}

/** The parts to read in these elements, in page order. Undefined where each is one value, or running text. */
export function partsToRead(pageIndex: PageIndex, members: readonly Member[]): PartName[] | undefined {
  const isSeveral = ({ element }: Member): boolean =>
    pageIndex.textNodeCount(element) > 1 &&
    pageIndex.textNodeCount(element) <= PARTS.mostTexts &&
    textParts(element).length > 1;
  if (shareOf(sampleOf(members, PARTS.sampled), isSeveral) < PARTS.severalShare) return undefined;
  // A day and its time may stand on two lines.
  const isDay = ({ element }: Member): boolean =>
    pageIndex.textLength(element) < GROUPS.dayLength &&
    readDate(pageIndex.text(element), 'datetime', undefined) instanceof Array;
  if (sampleOf(members, 3).every(isDay)) return undefined;
  const found = members.flatMap(({ element }) => textParts(element).map(({ label }) => ({ label, element })));
  // Words before a colon that few rows share belong to a title, and one field cannot read a label that stands twice.
  const labels = [...groupBy(found, ({ label }) => label)].flatMap(([label, uses]) =>
    label !== undefined &&
    uses.length >= Math.max(members.length * PARTS.labelShare, Math.min(members.length, 2)) &&
    new Set(uses.map(({ element }) => element)).size === uses.length
      ? label
      : [],
  );
  const all = members.map(({ element }) => textParts(element, labels));
  const lines = linesToRead(
    pageIndex,
    all.map((parts) => parts.filter(({ label }) => label === undefined)),
  );
  if (!lines || lines.length + labels.length < 2) return undefined;
  const [plain, labelled] = [
    lines.map((line) => (labels.length ? { ...line, except: labels } : line)),
    labels.map((label) => ({ label })),
  ];
  return all[0]![0]?.label === undefined ? [...plain, ...labelled] : [...labelled, ...plain];
}
