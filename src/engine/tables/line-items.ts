// Tells an invoice's items from the lines of tax and totals that are printed in the same table.
import { perTree } from '../select/per-tree.ts';
import { visibleText } from '../tree/mapped-text.ts';
import { isElement, type ElementNode } from '../tree/tree.ts';
import { looksLikeNumber } from '../values/classify.ts';
import { isSum, meaningOf } from './invoice-words.ts';

/** An item that is called "Tax" or "Total" has a quantity, a price and an amount. */
const MOST_FIGURES = 2;

/** Shipping or a discount is an item before the subtotal, and none after it. */
export const summaryRows = perTree(({ nodes }): ReadonlySet<ElementNode> => {
  const rows = new Set<ElementNode>();
  let followsSum = false;
  for (const row of nodes.filter(isElement).filter(({ name }) => name === 'tr')) {
    const texts = row.children.map((cell) => visibleText(cell)).filter(Boolean);
    const isFigure = (text: string): boolean => looksLikeNumber(text) && !meaningOf(text);
    const figures = texts.filter((text) => isFigure(text) && !text.includes('%'));
    // Terms of payment may stand to the left of the totals, so the label is the last text.
    const meaning = meaningOf(texts.findLast((text) => !isFigure(text) && /\p{L}{3}/u.test(text)) ?? '');
    const isShort: boolean = figures.length > 0 && figures.length <= MOST_FIGURES;
    const isAlone = figures.length === 1 || texts.filter((text) => !isFigure(text)).length === 1;
    followsSum = isShort && isAlone && (isSum(meaning) || (followsSum && meaning === 'charge'));
    if (followsSum) rows.add(row);
  }
  return rows;
});
