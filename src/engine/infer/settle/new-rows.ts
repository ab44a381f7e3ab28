// The rows that later pages mark with a class which the first page did not have.
import type { FactpinDefinition } from '../../formats/factpin/schema.ts';
import type { Page } from '../../plan/page.ts';
import { compileCss } from '../../select/css.ts';
import { classesOf, findSimilarRows } from '../../signs/similar-rows.ts';
import { isHidden, type ElementNode } from '../../tree/tree.ts';

/** A class that needs no escaping, and does not number its element. */
const PLAIN_CLASS = /^[a-z][a-z_-]*$/i;

/** Selectors for an element by its class: by itself, and then as a child of its parent. */
function selectorsOf(element: ElementNode): string[] {
  const named = (each: ElementNode): string[] =>
    classesOf(each).flatMap((name) => (PLAIN_CLASS.test(name) ? `${each.name}.${name}` : []));
  const parents = [...named(element.parent!), element.parent!.name];
  return named(element).flatMap((own) => [own, ...parents.map((parent) => `${parent} > ${own}`)]);
}

/** The definition with a selector that takes in the page's similar rows too. The same object if there is none. */
export function withNewRows(definition: FactpinDefinition, page: Page): FactpinDefinition {
  const [record, ...others] = definition.records ?? [];
  const similar = findSimilarRows(page);
  if (!similar.length || others.length || typeof record?.selector !== 'string') return definition;
  const [wanted, missing] = [new Set([...page.rows, ...similar]), new Set(similar)];
  const added: string[] = [];
  for (const row of missing) {
    for (const selector of selectorsOf(row)) {
      const found = compileCss(selector).all(page.tree);
      if (!found.every((each) => wanted.has(each) || isHidden(each))) continue;
      added.push(selector);
      for (const each of found) missing.delete(each);
      break;
    }
  }
  if (!added.length) return definition;
  return { ...definition, records: [{ ...record, selector: [record.selector, ...added].join(', ') }] };
}
