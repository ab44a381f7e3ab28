// Which slots of a list hold a value that is worth a column.
import { contains, isElement, type ElementNode } from '../../tree/tree.ts';
import { holdsAmount } from '../../values/classify.ts';
import { Flag } from '../../tree/snapshot.ts';
import { wordsAroundNumber } from '../page-index/affixes.ts';
import { readValue, type Wanted } from '../selectors/trial.ts';
import { holdsAny, sampleOf, shareOf, siblingElement, type Item } from '../page-index/relations.ts';
import { alignItems, iconLabel, labelBefore, pairOf, type Member, type Slot } from '../page-index/slots.ts';
import type { PageIndex } from '../page-index/page-index.ts';
import { isAction, isControl } from './actions.ts';
import { withoutCopies } from './copies.ts';
import { partsToRead } from './part-candidates.ts';
import { examine } from './type-candidates.ts';
import { COLUMNS } from '../weights.ts';

/** A column before it has a selector, a name and a type. */
export interface ColumnCandidate extends Wanted {
  role: 'text' | 'link' | 'image' | 'attribute';
  /** By row. The values of a list are joined. */
  values: (string | undefined)[];
  /** Few rows have it, or all have the same. It is read, but no row is expected to have it. */
  isExtra?: true;
  /** Why a suggestion does not read it. */
  leftOut?: 'action' | 'rare';
}

const AMOUNT = /^\D{0,5}\d[\d.,'’\s]*(\D{0,5}|[€$£] ?\d\d)$/;

const isAddress = (text: string): boolean =>
  !!text && !/^(#|(?!https?:|mailto:|tel:)[a-z][a-z\d+.-]*:)/i.test(text);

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

/** Whether the words themselves leave no doubt of the day. A stamp may be in another time zone, and so on another day. */
function showsDay(pageIndex: PageIndex, members: readonly Member[]): boolean {
  if (!/\d:\d/.test(pageIndex.read(members[0]!.element, 'datetime'))) return false;
  const { type, byLocale } = examine(
    members.map(({ element }) => pageIndex.text(element)),
    undefined,
  );
  return type === 'date' && new Set([...byLocale.values()].map((values) => values.join())).size === 1;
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
  if (first.name === 'img' && !repeats) add('image', { attribute: 'src' });
  if (
    slot !== root &&
    isControl(pageIndex, first, root.members.find(({ row }) => row === members[0]!.row)!.element)
  ) {
    if (!covered && !pageIndex.tree.values.has(first.index))
      drafts.push({ ...columnCandidateOf(pageIndex, 'text', { members, repeats }), leftOut: 'action' });
    covered = true;
  }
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
      shareOf(sample, (each) => /^\d{4}-\d\d-\d\d/.test(pageIndex.read(each, 'datetime'))) === 1 &&
      !showsDay(pageIndex, members);
    const inline = slot.children.every(({ members: [child] }) => !(child!.element.flags & Flag.block));
    // A rating of 7.7 and its scale of 10 are no 7.710.
    const runsTogether =
      slot.children.length > 1 &&
      /\d[.,]\d+$/.test(pageIndex.text(slot.children[0]!.members[0]!.element)) &&
      /^\d[.,]\d{3}$/.test(pageIndex.text(first));
    const isAmount =
      !runsTogether &&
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
        (/^(b|strong)$/.test(element.name) && /[,.–—]$/.test(pageIndex.text(element))) ||
        pageIndex.anchors(element)[0]!.name;
      return (
        named &&
        pageIndex.textLength(element) &&
        child.members.length >= members.length * COLUMNS.ownChild &&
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
    const hasOwnWords = ownTexts.length * 2 >= sample.length;
    const parts = hasOwnWords && !repeats && !isAmount ? partsToRead(pageIndex, members) : undefined;
    const isParted = speaks && parted.length > 0 && !repeats && !isOneNumber() && oneOwnText();
    const byParts = parts && (!isParted || parts.some(({ label }) => label));
    if (byParts) for (const part of parts) add('text', part);
    else if (stamped) add('attribute', { attribute: 'datetime' });
    else if (
      isAmount &&
      inline &&
      slot.children.every(
        (child) => pageIndex.textLength(child.members[0]!.element) < pageIndex.textLength(first),
      )
    )
      add('text');
    else if (isParted) add('text', { ownText: true });
    else if (speaks) add('text');
    // A name that is a link in most rows is plain text in a few.
    else if (
      !hasOwnWords &&
      !repeats &&
      members.some(({ element }) =>
        /\p{L}\p{L}|\d/u.test(readValue(pageIndex, element, { ownText: true })),
      ) &&
      oneOwnText()
    )
      add('text', { ownText: true });
    const last = drafts.at(-1);
    covered =
      !!byParts ||
      (!!last &&
        last.members[0]?.element === members.find(({ element }) => pageIndex.textLength(element))?.element &&
        /text|attribute/.test(last.role) &&
        !last.ownText &&
        (inline || !parted.length));
    const described =
      !pageIndex.textLength(first) &&
      (iconLabel(pageIndex, first) ??
        ['content', 'aria-label', 'title'].find((name) => /^\D{0,12}\d/.test(pageIndex.read(first, name))));
    if (described && !/^(a|img)$/.test(first.name)) add('attribute', { attribute: described });
  }
  for (const child of slot.children) collect(pageIndex, child, rows, drafts, covered, root);
}

/** A word that says what its neighbour is, as in `<span>Total</span><span>$5</span>` and `<b>3</b><i>beds</i>`. */
function isCaption(pageIndex: PageIndex, { row, element }: Member, items: readonly Item[]): boolean {
  const text = pageIndex.text(element);
  if (/[:：]$/.test(text)) return true;
  if (/\d/.test(text) || text.length > COLUMNS.labelLength) return false;
  const item = items[row]!.find((part) => contains(part, element))!;
  const [first] = pairOf(pageIndex, element, item) ?? [];
  return !!first && (contains(first, element) || /^\P{L}*\d\P{L}*$/u.test(pageIndex.text(first)));
}

/** Says what the candidate is, if it is no ordinary value. Undefined for one that is not worth listing. */
function classified(
  pageIndex: PageIndex,
  draft: ColumnCandidate,
  items: readonly Item[],
): ColumnCandidate | undefined {
  const { values, members, role } = draft;
  const [first] = members;
  if (!first || (role === 'text' && !values.some((value) => value && /[\p{L}\p{N}★✓✔]/u.test(value))))
    return undefined;
  if (draft.leftOut) return draft;
  if (role === 'text' && isAction(pageIndex, draft)) return { ...draft, leftOut: 'action' };
  const isRare =
    members.length < Math.min(items.length * COLUMNS.usualShare, 25) ||
    (members.length === 1 && items.length > 2);
  const isEqual = items.length > 1 && values.every((value) => value === values[first.row]);
  if (!isRare && !isEqual) return draft;
  if (role === 'link' || role === 'image')
    return isEqual && members.length > 1 ? undefined : { ...draft, leftOut: 'rare' };
  if (isEqual && role === 'attribute' && draft.attribute !== 'datetime' && !isRare) return undefined;
  if (draft.label || (!isRare && AMOUNT.test(values[first.row]!))) return draft;
  const isPart = draft.line || draft.ownText;
  if (
    isEqual &&
    role === 'text' &&
    (draft.line ? /[:：]$/.test(values[first.row]!) : isPart || isCaption(pageIndex, first, items))
  )
    return undefined;
  return { ...draft, isExtra: true };
}

/** All that the items show, in page order, without labels and copies. Nothing in `skipped` is looked at. */
export function allColumnCandidates(
  pageIndex: PageIndex,
  items: readonly Item[],
  skipped?: ReadonlySet<ElementNode>,
): ColumnCandidate[] {
  const all: ColumnCandidate[] = [];
  for (const slot of alignItems(pageIndex, items, skipped))
    collect(pageIndex, slot, items.length, all, false, slot);
  const drafts = all.flatMap((draft) => classified(pageIndex, draft, items) ?? []);
  // Comparing and typing every stray word of a long page would take most of the time.
  const extras = drafts.filter(({ isExtra }) => isExtra);
  const merit = ({ members: [first], values }: ColumnCandidate): number =>
    Number(holdsAmount(values[first!.row]!));
  extras.sort((one, other) => merit(other) - merit(one) || other.members.length - one.members.length);
  for (const draft of extras.slice(COLUMNS.extrasTried)) draft.leftOut = 'rare';
  const kept = withoutCopies(drafts.filter(({ leftOut }) => !leftOut));
  return drafts.filter((draft) => draft.leftOut ?? kept.has(draft));
}

/** The candidates that a suggestion reads. */
export function findColumnCandidates(
  pageIndex: PageIndex,
  items: readonly Item[],
  skipped?: ReadonlySet<ElementNode>,
): ColumnCandidate[] {
  return allColumnCandidates(pageIndex, items, skipped).filter(({ leftOut }) => !leftOut);
}
