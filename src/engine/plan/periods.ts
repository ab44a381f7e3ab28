// The periods that a document states, from which a day without a year takes it.
import { Unresolved } from '../refusal.ts';
import { perTree } from '../select/per-tree.ts';
import { countBelow } from '../sorted.ts';
import { mapVisibleText } from '../tree/mapped-text.ts';
import { Flag } from '../tree/snapshot.ts';
import { closest, isElement, isHidden, type ElementNode, type Tree, type TreeNode } from '../tree/tree.ts';
import type { Locale } from '../values/locale.ts';
import { findPeriod, withYear, yearsWithin, type Period } from '../values/dates/period.ts';
import { quoted } from '../wording.ts';
import type { TextMatch } from './plan.ts';

export interface StatedPeriod extends Period {
  match: TextMatch;
}

const STATEMENT = new RegExp(
  'statement|p[eé]r[ií]od|transactions|activity|orders|billing|closing date|zeitraum|auszug|abrechnung|umsätze|' +
    'relevé|extra[ct]+o|estratto|movim[ie]+nt|afschrift|utdrag|udtog|wyciąg|okres|výpis|выписка|период|期間|期间|明細|账单|기간',
  'i',
);
/** Dates that a statement prints beside its own. */
const OTHER_DATE =
  /\b(next|previous|last|due|since|valid|expir|offer|promo|nächste|letzte|fällig|gültig|prochain)|©/i;
const LONGEST_TEXT = 200;
const MOST_NODES = 40;
/** A bare period has no more letters around it than "Showing from" has. */
const FEW_LETTERS = 14;
/** A day is held against this many of a document's periods, at most, besides the one above it. */
const MOST_COMPARED = 12;

const filledCells = (row: ElementNode): number =>
  row.children.filter((cell) => isElement(cell) && cell.children.length > 0).length;

/** The text before a value, where its label stands in an element of its own. */
function labelOf({ nodes }: Tree, block: ElementNode): string {
  for (let index = block.index - 1; index > block.index - 8 && index > 0; index--) {
    const node = nodes[index]!;
    if (node.kind === 'text' && !isHidden(node) && node.text.trim())
      return node.text.length < 40 ? node.text : '';
  }
  return '';
}

function periodIn(
  tree: Tree,
  block: ElementNode,
  locale: Locale | undefined,
  now: number,
): StatedPeriod | undefined {
  const row = closest(block, ({ name }) => name === 'tr');
  const words = mapVisibleText(block);
  const { text } = words;
  if (text.length > LONGEST_TEXT) return undefined;
  const label = STATEMENT.test(text) ? text : `${labelOf(tree, block)} ${text}`;
  const isNamed = STATEMENT.test(label);
  // A period in a row of data is that of a subscription or a stay.
  if (row && filledCells(row) > 2 && !(isNamed && /^\D*[:：]/.test(label) && filledCells(row) < 5))
    return undefined;
  const period = findPeriod(text, isNamed && !OTHER_DATE.test(label), locale, now);
  if (!period || OTHER_DATE.test(label.slice(0, label.length - text.length + period.start))) return undefined;
  const around = (text.slice(0, period.start) + text.slice(period.end)).replace(/\P{L}/gu, '');
  const isHeading = /^(h[1-6]|caption|legend)$/.test(block.name);
  if (!isNamed && !isHeading && around.length > FEW_LETTERS) return undefined;
  return { ...period, match: { words, target: { node: block } } };
}

function statedPeriods(tree: Tree, locale: Locale | undefined, now: number): StatedPeriod[] {
  const blocks = new Set<ElementNode>();
  for (const node of tree.nodes) {
    if (isElement(node) || !/(?:19|20)\d\d|\d[./]\d\d?[./]\d\d/.test(node.text) || isHidden(node)) continue;
    const block = closest(node, ({ flags }) => !!(flags & Flag.block));
    blocks.add(block && block.end - block.index <= MOST_NODES ? block : node.parent);
  }
  return [...blocks]
    .filter(({ index, end }) => end - index <= MOST_NODES)
    .sort((one, other) => one.index - other.index)
    .flatMap((block) => periodIn(tree, block, locale, now) ?? []);
}

const known = perTree(() => new Map<string, { periods: StatedPeriod[]; positions: number[] }>());

/**
 * The text with its year, and the period that gives it: the one stated last before the node if the day is in it,
 * else any on which the document agrees. Undefined if the text has a year, or no period holds the day.
 */
export function completeDay(
  tree: Tree,
  node: TreeNode,
  text: string,
  locale: Locale | undefined,
  now: number,
): { text: string; period: StatedPeriod } | Unresolved | undefined {
  if (text.length > 40 || /\d{4}/.test(text) || !withYear(text, now)) return undefined;
  const key = `${locale?.tag} ${now}`;
  if (!known(tree).has(key)) {
    const all = statedPeriods(tree, locale, now);
    known(tree).set(key, { periods: all, positions: all.map(({ match }) => match.target.node.index) });
  }
  const { periods, positions } = known(tree).get(key)!;
  const before = countBelow(positions, node.index + 1);
  const above = periods.slice(Math.max(before - 1, 0), before);
  const near = periods.slice(Math.max(before - MOST_COMPARED, 0), before + MOST_COMPARED);
  for (const [candidates, loosely] of [
    [above, false],
    [near, false],
    [near, true],
  ] as const) {
    const found = candidates.flatMap((period) =>
      yearsWithin(text, period, locale, loosely).map((year) => ({ year, period })),
    );
    const years = [...new Set(found.map(({ year }) => year))];
    if (years.length === 1) return { text: withYear(text, years[0]!)!, period: found[0]!.period };
    if (years.length > 1) {
      const advice = 'Add the year with a transform, or keep the column as text.';
      return new Unresolved(
        'ambiguous',
        `${quoted(text)} has no year, and may be in ${years.join(' or ')}. ${advice}`,
      );
    }
  }
  return undefined;
}
