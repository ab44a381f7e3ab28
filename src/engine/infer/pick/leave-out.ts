// A click on a match leaves it out: by its class where that sets it apart, and else its whole row, by its words.
import type { ElementNode } from '../../tree/tree.ts';
import type { PageIndex } from '../page-index/page-index.ts';
import type { Item } from '../page-index/relations.ts';
import { writtenText } from '../selectors/candidates.ts';
import { xpathLiteral } from '../tables/definition.ts';
import { rowOf, rowsOfItems, withoutSkipped, type Rows } from '../tables/rows.ts';
import { generalise, type Examples, type Generalised } from './generalise.ts';

/** Words that no other row has, the clicked ones first. A place would be that of another row next week. */
function testFor(pageIndex: PageIndex, items: readonly Item[], clicked: ElementNode): { xpath: string } {
  const row = items[rowOf(items, clicked)]![0]!;
  const others = new Set(
    items.flatMap(([first]) => (first === row ? [] : [...pageIndex.shown(first!)].map(writtenText))),
  );
  const own = [...pageIndex.shown(row)].filter((each) => pageIndex.textNodeCount(each) === 1);
  const words = [...(own.includes(clicked) ? [clicked] : []), ...own]
    .map(writtenText)
    .find((each) => !others.has(each));
  return { xpath: `descendant-or-self::*[normalize-space()=${xpathLiteral(words ?? writtenText(row))}]` };
}

/** The rows by a selector that names what the rejected ones are, such as `:not(.promoted)`, if there is one. */
function withoutMarked(
  { scope: { pageIndex, items }, tables }: Rows,
  rejected: readonly ElementNode[],
): Rows | undefined {
  const out = new Set(rejected.map((element) => rowOf(items, element)));
  const wanted = items.filter((_, row) => !out.has(row));
  const rows = !tables && wanted.length > 1 ? rowsOfItems(pageIndex, wanted, false) : undefined;
  const isByName = !/:(nth|first|last|contains)|[,+~]/.test(JSON.stringify(rows?.record.selector ?? ''));
  return isByName && rows?.scope.items.length === wanted.length ? rows : undefined;
}

/** The rows and the column without the rejected matches. `isNew` says that this column begins the record. */
export function leaveOut(
  all: Rows,
  examples: Examples,
  isNew: boolean,
): { rows: Rows; found: Generalised } | undefined {
  const { pageIndex, items } = all.scope;
  const rejected = (examples.rejected ?? []).filter((element) => rowOf(items, element) >= 0);
  const isMarked = (element: ElementNode): boolean =>
    pageIndex
      .anchors(element)
      .some(
        (anchor) =>
          anchor.name &&
          !anchor.css.startsWith('#') &&
          examples.elements.every((each) => !pageIndex.anchors(each).includes(anchor)),
      );
  const attempt = (values: ElementNode[]): { rows: Rows; found: Generalised } | undefined => {
    const whole = rejected.filter((element) => !values.includes(element));
    let rows = whole.length && isNew ? withoutMarked(all, whole) : undefined;
    if (whole.length && !rows) {
      const skippedRows = [
        ...(all.record.skippedRows ?? []),
        ...whole.map((each) => testFor(pageIndex, items, each)),
      ];
      rows = withoutSkipped({ ...all, record: { ...all.record, skippedRows } });
    }
    rows ??= all;
    const found = rows.scope.items.length ? generalise(rows, { ...examples, rejected: values }) : undefined;
    return found && { rows, found };
  };
  const marked = isNew ? [] : rejected.filter(isMarked);
  const narrowed = marked.length ? attempt(marked) : undefined;
  return narrowed && !narrowed.found.positional && narrowed.found.members.length > 1 ? narrowed : attempt([]);
}
