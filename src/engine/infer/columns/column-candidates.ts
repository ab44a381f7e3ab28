// Which slots of a list hold a value that is worth a column.
import { closest, isElement, type ElementNode } from '../../tree/tree.ts';
import { Flag } from '../../tree/snapshot.ts';
import { wordsAroundNumber } from '../page-index/affixes.ts';
import { readValue, type Wanted } from '../selectors/trial.ts';
import { holdsAny, sampleOf, shareOf, siblingElement, type Item } from '../page-index/relations.ts';
import { alignItems, labelBefore, type Member, type Slot } from '../page-index/slots.ts';
import type { PageIndex } from '../page-index/page-index.ts';

/** A column before it has a selector, a name and a type. */
export interface ColumnCandidate extends Wanted {
  role: 'text' | 'link' | 'image' | 'attribute';
  /** By row. The values of a list are joined. */
  values: (string | undefined)[];
}

/** A column that fewer of the rows have is left for the user to pick. */
const MIN_FILL = 0.2;
const IMAGE_ATTRIBUTES = [
  'data-src',
  'data-lazy-src',
  'data-original',
  'data-lazy',
  'data-image',
  'data-url',
  'src',
  'data-srcset',
  'srcset',
];
const CONTROL =
  /(^|[-_])(btn|button|tooltip|dropdown|menu|popover|share|wishlist|compare|cta|actions?)([-_]|$)/i;
const BADGE = /badge|status|stock|sponsor|availab|sold|featured/i;
const AMOUNT = /^\D{0,5}\d[\d.,'’\s]*(\D{0,5}|[€$£] ?\d\d)$/;

const isAddress = (text: string): boolean =>
  !!text && !/^(#|(?!https?:|mailto:|tel:)[a-z][a-z\d+.-]*:)/i.test(text);
const squeeze = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

export function columnCandidateOf(
  pageIndex: PageIndex,
  role: ColumnCandidate['role'],
  wanted: Wanted,
): ColumnCandidate {
  const values: ColumnCandidate['values'] = [];
  const members = wanted.members.filter(({ row, element }) => {
    const value = readValue(pageIndex, element, wanted);
    if (value) values[row] = values[row] ? `${values[row]}, ${value}` : value;
    return value;
  });
  return { ...wanted, role, members, values };
}

/** Where the real address is: a lazy image keeps it aside until it is scrolled to. */
export function imageAttribute(pageIndex: PageIndex, images: readonly ElementNode[]): string {
  const sample = sampleOf(images, 30);
  const variety = IMAGE_ATTRIBUTES.map(
    (name) => new Set(sample.map((image) => pageIndex.read(image, name)).filter(isAddress)).size,
  );
  const most = Math.max(...variety);
  return most ? IMAGE_ATTRIBUTES[variety.indexOf(most)]! : 'src';
}

function isControl(pageIndex: PageIndex, element: ElementNode, item: ElementNode): boolean {
  if (/^(select|input|textarea)$/.test(element.name)) return true;
  const named =
    element.name === 'button' || pageIndex.anchors(element).some(({ name }) => name && CONTROL.test(name));
  // A whole card may be a button.
  return (
    named &&
    pageIndex.textLength(element) * 2 < pageIndex.textLength(item) &&
    !/\p{Sc}/u.test(pageIndex.text(element))
  );
}

function collect(
  pageIndex: PageIndex,
  slot: Slot,
  rows: number,
  drafts: ColumnCandidate[],
  covered: boolean,
  root: Slot,
): void {
  const { members, repeats } = slot;
  if (members.length < Math.min(rows * MIN_FILL, 25) || (members.length === 1 && rows > 2)) return;
  const sample = sampleOf(members, 8).map(({ element }) => element);
  const first = sample[0]!;
  const add = (role: ColumnCandidate['role'], more: Partial<Wanted> = {}): void =>
    void drafts.push(columnCandidateOf(pageIndex, role, { members, repeats, ...more }));
  if (
    first.name === 'a' &&
    !repeats &&
    shareOf(sample, (each) => isAddress(pageIndex.read(each, 'href'))) > 0.5
  )
    add('link', { attribute: 'href' });
  if (first.name === 'img' && !repeats) add('image', { attribute: imageAttribute(pageIndex, sample) });
  if (
    slot !== root &&
    isControl(pageIndex, first, root.members.find(({ row }) => row === members[0]!.row)!.element)
  )
    covered = true;
  const next = slot === root ? undefined : siblingElement(first, 1);
  if (
    next &&
    labelBefore(pageIndex, next) === first &&
    next.name !== first.name &&
    !/\d/.test(pageIndex.text(first)) &&
    pageIndex.textNodeCount(first) === 1 &&
    first.name !== 'th' &&
    !holdsAny(first, pageIndex.tagged('a'))
  )
    return;
  const ownTexts = sample
    .map((each) => readValue(pageIndex, each, { ownText: true }))
    .filter((text) => /[\p{L}\p{N}]/u.test(text));
  if (!covered) {
    const stamped =
      first.name === 'time' &&
      shareOf(sample, (each) => /^\d{4}-\d\d-\d\d/.test(pageIndex.read(each, 'datetime'))) === 1;
    const inline = slot.children.every(({ members: [child] }) => !(child!.element.flags & Flag.block));
    const isAmount =
      !holdsAny(first, pageIndex.tagged('a')) &&
      sample.every(
        (each) =>
          pageIndex.textLength(each) < 20 &&
          AMOUNT.test(pageIndex.text(each)) &&
          /\p{Sc}|\d[.,]\d/u.test(pageIndex.text(each)),
      );
    const speaks =
      ownTexts.length * 2 >= sample.length &&
      (new Set(ownTexts).size > 1 || !slot.children.length || rows < 3);
    // Children that every item has, and that the page names or sets apart, are values of their own.
    const parted = slot.children.filter((child) => {
      const { element } = child.members[0]!;
      const named =
        element.flags & Flag.block ||
        element.name === 'time' ||
        element.name === 'a' ||
        pageIndex.anchors(element)[0]!.name;
      return (
        named &&
        pageIndex.textLength(element) &&
        child.members.length >= members.length * 0.9 &&
        !child.repeats &&
        !/[:：]$/.test(pageIndex.text(element))
      );
    });
    const isOneNumber = (): boolean =>
      inline &&
      !parted.some((child) => child.members[0]!.element.name === 'a') &&
      !!wordsAroundNumber(sample.map((each) => pageIndex.text(each)));
    const oneOwnText = (): boolean =>
      members.every(
        ({ element }) =>
          element.children.filter((child) => !isElement(child) && pageIndex.textLength(child)).length <= 1,
      );
    if (stamped) add('attribute', { attribute: 'datetime' });
    else if (
      isAmount &&
      inline &&
      slot.children.every(
        (child) => pageIndex.textLength(child.members[0]!.element) < pageIndex.textLength(first),
      )
    )
      add('text');
    else if (speaks && parted.length && !repeats && !isOneNumber() && oneOwnText())
      add('text', { ownText: true });
    else if (speaks) add('text');
    const last = drafts.at(-1);
    covered =
      !!last &&
      last.members[0]?.element === members.find(({ element }) => pageIndex.textLength(element))?.element &&
      /text|attribute/.test(last.role) &&
      !last.ownText &&
      (inline || !parted.length);
    const described =
      !pageIndex.textLength(first) &&
      ['content', 'aria-label', 'title'].find((name) => /^\D{0,12}\d/.test(pageIndex.read(first, name)));
    if (described && !/^(a|img)$/.test(first.name)) add('attribute', { attribute: described });
  }
  for (const child of slot.children) collect(pageIndex, child, rows, drafts, covered, root);
}

function isConstant(pageIndex: PageIndex, { values, members, role }: ColumnCandidate, rows: number): boolean {
  const [first] = members;
  if (!first) return true;
  if (role === 'text' && !values.some((value) => value && /[\p{L}\p{N}★✓✔]/u.test(value))) return true;
  if (rows < 2 || values.some((value) => value !== values[first.row])) return false;
  // The same words on only some of the items say something about those; so does a price that all share.
  const isBadge =
    members.length < rows * 0.8 && pageIndex.anchors(first.element).some(({ name }) => BADGE.test(name));
  return (
    role !== 'text' || !(isBadge || (/\p{Sc}/u.test(values[first.row]!) && AMOUNT.test(values[first.row]!)))
  );
}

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
    else if (!(mine.length > 15 && theirs.startsWith(mine)) && ++misses > sample.length * 0.1) return false;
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

/** The columns of a list in page order, without constants, controls and duplicates. */
export function findColumnCandidates(pageIndex: PageIndex, items: readonly Item[]): ColumnCandidate[] {
  const all: ColumnCandidate[] = [];
  for (const slot of alignItems(pageIndex, items)) collect(pageIndex, slot, items.length, all, false, slot);
  const known = new Map<string, string>();
  const squeezed = ({ values, role }: ColumnCandidate, row: number): string => {
    const text = values[row] ?? '';
    if (role === 'link' || role === 'image' || text.length < 4) return text;
    return known.get(text) ?? known.set(text, squeeze(text.slice(0, 200))).get(text)!;
  };
  const inHeading = ({ members: [first] }: ColumnCandidate): number =>
    Number(!!closest(first!.element, (each) => /^h\d$/.test(each.name)));
  const drafts = all.filter((draft) => !isConstant(pageIndex, draft, items.length));
  const kept = new Set(drafts);
  // The last to be tried is the one that stays: the fullest, then a heading, then the first on the page.
  for (const draft of drafts
    .toReversed()
    .sort((a, b) => a.members.length - b.members.length || inHeading(a) - inHeading(b))) {
    const sample = sampleOf(draft.members, 12);
    if (
      [...kept].some((other) => other !== draft && repeatsColumn(draft, other, sample, squeezed)) ||
      joinsColumns(draft, [...kept], sample)
    )
      kept.delete(draft);
  }
  return [...kept];
}
