// Rows that the selector has missed because the site gives them another class, such as "overdue" in place of "paid".
import type { Page } from '../plan/page.ts';
import { structureOf } from '../tables/header.ts';
import { ANY_TOTAL } from '../tables/total-words.ts';
import { visibleText } from '../tree/mapped-text.ts';
import { attributeOf, closest, isElement, isHidden, type ElementNode } from '../tree/tree.ts';
import { figure, quoted } from '../wording.ts';
import type { Omission } from './signs.ts';

/** A class that marks what only stands among the rows. */
const NO_ROW =
  /sponsor|advert|werbung|promo|banner|skeleton|placeholder|head|foot|sum|total|(\b|_)ads?(\b|_)/i;

/** The words that an advertisement has to show. */
const PAID_FOR = /\b(Ad|Sponsored|Promoted|Anzeige|Gesponsert|Annonce|Sponsorisé|Patrocinado)(?!\p{L})/u;

export const classesOf = (element: ElementNode): string[] =>
  (attributeOf(element, 'class') ?? '').split(/\s+/).filter(Boolean);

/** The tags and classes of the elements that stand side by side in a row. */
function partsOf({ children }: ElementNode): string[] {
  const parts = children.filter(isElement);
  return parts.length === 1 ? partsOf(parts[0]!) : parts.map((part) => `${part.name} ${classesOf(part)[0]}`);
}

/** The siblings of the rows that are built as they are, have a class that no row has, and were not read. */
export function findSimilarRows(page: Page): ElementNode[] {
  const { tree, rows, skippedRows } = page;
  const read = new Set(rows);
  const others = [...new Set(rows.flatMap(({ parent }) => parent ?? []))].flatMap(({ children }) =>
    children.filter(isElement).filter((each) => !read.has(each) && each.name === rows[0]!.name),
  );
  if (!others.length || rows.length < 2) return [];
  const known = new Set(rows.flatMap(classesOf));
  const usual = partsOf(rows[0]!).filter((part) => partsOf(rows.at(-1)!).includes(part));
  const hasDigit = (row: ElementNode): boolean => /\d/.test(visibleText(row));
  const similar = others.filter((each) => {
    const own = classesOf(each).filter((name) => !known.has(name));
    if (!own.length || own.some((name) => NO_ROW.test(name)) || isHidden(each) || skippedRows.has(each))
      return false;
    const parts = partsOf(each);
    const text = visibleText(each);
    return (
      usual.length > 1 &&
      parts.length >= usual.length &&
      parts.length <= usual.length + 2 &&
      usual.every((part) => parts.includes(part)) &&
      !!text &&
      !ANY_TOTAL.test(text) &&
      !PAID_FOR.test(text) &&
      (hasDigit(each) || !hasDigit(rows[0]!))
    );
  });
  const table = similar[0]?.name === 'tr' && closest(similar[0], ({ name }) => name === 'table');
  if (!table) return similar;
  const grid = page.gridOf(table);
  const dataRows = new Set(structureOf(tree, grid).dataRows.map((row) => grid.rowNodes[row]));
  return similar.filter((row) => dataRows.has(row));
}

export function similarRowOmissions(page: Page): Omission[] {
  const similar = findSimilarRows(page);
  if (!similar.length) return [];
  const message = `The selector leaves out ${figure(similar.length)} ${similar.length === 1 ? 'row' : 'rows'} built like the others, such as ${quoted(visibleText(similar[0]!))}. Widen it, or name such rows in "skippedRows".`;
  return [{ code: 'similar_rows', message }];
}
