// A field of a printed page that is found by its label, wherever that stands.
import { groupBy } from '../../grouping.ts';
import { perTree } from '../../select/per-tree.ts';
import { wholeText } from '../../select/whole-text.ts';
import { plainLabel } from '../../tables/invoice-words.ts';
import { mapVisibleText } from '../../tree/mapped-text.ts';
import { closest, contains, type Tree } from '../../tree/tree.ts';
import type { TextMatch } from '../plan.ts';
import { printedLabels, valueAt, type Side } from './printed-labels.ts';
import { wordingOf, type Phrase } from './printed-lines.ts';
import type { Reader } from './sources.ts';
import type { Span } from '../spans.ts';

/** Labels with one key are the same label. */
export const labelKey = (label: string): string =>
  plainLabel(label).replaceAll(' ', '') + (/[#№]/.test(label) ? '#' : '');

const labelsByKey = perTree((tree) =>
  groupBy(printedLabels(tree), ({ words }) => labelKey(wordingOf(words))),
);

/** The value at each place where the label stands. `line` is as in a field. */
export function valuesByLabel(tree: Tree, side: Side, label: string, line: number | string = '1+'): Phrase[] {
  const from = parseInt(String(line)) - 1;
  return (labelsByKey(tree).get(labelKey(label)) ?? [])
    .map((each) =>
      valueAt(each, side)
        .slice(from, typeof line === 'number' ? line : undefined)
        .flat(),
    )
    .filter((words) => words.length > 0);
}

function matchOf(tree: Tree, value: Phrase): TextMatch {
  const words = value.toSorted((one, other) => one.start - other.start);
  const node = closest(words[0]!.node.parent, (each) => contains(each, words.at(-1)!.node))!;
  const { text, starts } = wholeText(tree);
  const base = starts[node.index]!;
  const spans: Span[] = [];
  for (const [at, word] of words.entries()) {
    const [start, last] = [word.start - base, spans.at(-1)];
    const end = start + word.text.length;
    if (last && !text.slice(base + last.end, word.start).trim()) last.end = end;
    else {
      // Within one element, only the space after a word parts it from the next that is read.
      if (last && words[at - 1]!.node.parent === word.node.parent) last.end++;
      spans.push({ start, end });
    }
  }
  return { words: mapVisibleText(node, 'tidy', spans), target: { node } };
}

/** Reads the values of the label that lie within the node. */
export function readByLabel(side: Side, label: string, line?: number | string): Reader {
  return ({ tree }, { node }) =>
    valuesByLabel(tree, side, label, line)
      .filter(([first]) => contains(node, first!.node))
      .map((words) => matchOf(tree, words));
}
