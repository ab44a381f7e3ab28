// The opening and closing balances that a statement prints beside its rows.
import type { Page } from '../plan/page.ts';
import { BALANCE_WORD, CLOSING_BALANCE, OPENING_BALANCE } from '../tables/total-words.ts';
import { visibleText } from '../tree/mapped-text.ts';
import { Flag } from '../tree/snapshot.ts';
import { closest, isHidden, type ElementNode } from '../tree/tree.ts';
import { parseDecimal } from '../values/numbers/decimal.ts';

export interface StatedBalances {
  /** In the order of the page. A statement of several accounts has several. */
  opening: string[];
  closing: string[];
}

const MOST_NODES = 60;
const MOST_LINES = 200;
/** After the label: perhaps a date, and then an amount with cents and its marks. */
const AMOUNT =
  /^(?:[^\d]{0,12}(?:\d{1,4}[-./]\d\d?[-./]\d{2,4}|\d\d? \p{L}+ \d{4}|\p{L}+ \d\d?, \d{4}))?([^\d]{0,12})(\d{1,3}(?:[.,'’\s]?\d{3})*)[.,](\d\d)(?![.,]?\d)(-|\s?(?:S|DR|OD)\b)?/u;

function amountAfter(label: RegExp, text: string): string | undefined {
  const found = label.exec(text);
  const [, before, whole, cents, mark] =
    (found && AMOUNT.exec(text.slice(found.index + found[0].length))) ?? [];
  return (
    whole &&
    parseDecimal(`${mark || /[-−(]\P{L}?$/u.test(before!) ? '-' : ''}${whole.replace(/\D/g, '')}.${cents}`)
  );
}

export function findBalances({ tree, rows }: Page): StatedBalances | undefined {
  const found: StatedBalances = { opening: [], closing: [] };
  const seen = new Set<ElementNode>();
  let records: Set<ElementNode> | undefined;
  for (const node of tree.nodes) {
    if (node.kind !== 'text' || node.text.length > 200 || !BALANCE_WORD.test(node.text) || isHidden(node))
      continue;
    records ??= new Set(rows);
    const line = closest(
      node,
      (each) =>
        each.end - each.index > MOST_NODES ||
        (!!(each.flags & Flag.block) && /\d[.,]\d\d(?![.,]?\d)/.test(visibleText(each))),
    );
    if (
      !line ||
      line.end - line.index > MOST_NODES ||
      seen.has(line) ||
      closest(line, (each) => records!.has(each))
    )
      continue;
    if (seen.add(line).size > MOST_LINES) return undefined;
    const text = visibleText(line);
    const [opening, closing] = [amountAfter(OPENING_BALANCE, text), amountAfter(CLOSING_BALANCE, text)];
    if (opening) found.opening.push(opening);
    if (closing) found.closing.push(closing);
  }
  return found.opening.length || found.closing.length ? found : undefined;
}
