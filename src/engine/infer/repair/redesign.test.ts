// Changes the test pages as sites change theirs, and reads them with the definitions that were made before.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { COMMERCE, PRODUCT_PAGE } from '../../../../fixtures/pages/commerce.ts';
import { EDITORIAL } from '../../../../fixtures/pages/editorial.ts';
import { price, times, title } from '../../../../fixtures/pages/furniture.ts';
import type { FactpinDefinition } from '../../formats/factpin/schema.ts';
import { batchOf } from '../../formats/testing.ts';
import { resolvePath } from '../../tree/path.ts';
import { Flag, SnapshotWriter } from '../../tree/snapshot.ts';
import { htmlTree } from '../../tree/testing.ts';
import {
  attributeOf,
  buildTree,
  isElement,
  type ElementNode,
  type Tree,
  type TreeNode,
} from '../../tree/tree.ts';
import { Unresolved } from '../../refusal.ts';
import { pick } from '../pick/pick.ts';
import { suggest } from '../suggest.ts';
import { positionsOf, read } from '../testing.ts';

/** As the test pages write them: `Card_title__k3JdA`, `Mj7Yud`. */
const HASH = /(?<=[a-z]__)(?=\w*\d)\w{5}$|^(?=.*\d)(?=.*[A-Z])[A-Za-z\d]{6}$/;

/** A template decides for all its like elements at once, so each choice is drawn from the seed and the kind. */
function draw(seed: number, about: string): number {
  let hash = seed;
  for (const letter of about) hash = Math.imul(hash ^ letter.charCodeAt(0), 0x5bd1e995) ^ (hash >>> 15);
  return (Math.imul(hash, 0x9e3779b1) >>> 0) / 2 ** 32;
}

function redesign({ root, snapshot }: Tree, seed: number): Tree {
  const writer = new SnapshotWriter('html', snapshot.url);
  const kindOf = (element: ElementNode) =>
    element.name + (attributeOf(element, 'class')?.split(' ')[0] ?? '');
  const renewed = (name: string) =>
    name.replace(
      HASH,
      (hash) => `q${Math.floor(draw(seed, hash) * 9)}Z${Math.floor(draw(seed + 1, hash) * 90 + 10)}`,
    );
  const reordered = (element: ElementNode): TreeNode[] => {
    const parts = element.children.filter(isElement);
    // Columns are the cells of a row, or the unlike parts of a card.
    const isRow = (element.name === 'tr' || attributeOf(element, 'role') === 'row') && parts.length > 2;
    const isCard =
      new Set(parts.map(kindOf)).size === parts.length &&
      parts.length > 2 &&
      element.end - element.index < 80;
    const hasText = element.children.some((child) => !isElement(child) && child.text.trim());
    const moves =
      (isRow || isCard) && !hasText && draw(seed, `order ${isRow ? 'row' : kindOf(element)}`) < 0.7;
    return moves ? [...parts.slice(1), parts[0]!] : element.children;
  };
  const wrap = (wrapped: boolean, inside: () => void) => {
    if (wrapped) writer.open('div', Flag.block, ['class', 'css-9q8w7e']);
    inside();
    if (wrapped) writer.close();
  };
  const write = (node: TreeNode): void => {
    if (!isElement(node)) return void writer.text(node.text);
    const attributes = node.attributes.map((each, at) =>
      at % 2 && node.attributes[at - 1] === 'class' ? each.split(' ').map(renewed).join(' ') : each,
    );
    writer.open(node.name, node.flags, attributes);
    if (node.name === 'body') {
      wrap(true, () => {
        for (const [name, text] of [
          ['h2', 'Spring sale'],
          ['p', 'Save $5.00 today'],
          ['a', 'See offers'],
        ]) {
          writer.open(name!, Flag.block, name === 'a' ? ['href', '/sale'] : []);
          writer.text(text!);
          writer.close();
        }
      });
    }
    const takesWrapper = /^(body|main|div|section|article|li|td)$/.test(node.name);
    wrap(takesWrapper && draw(seed, `wrap ${kindOf(node)}`) < 0.25, () => reordered(node).forEach(write));
    writer.close();
  };
  write(root);
  return buildTree(writer.snapshot);
}

/** The definition that comes of clicking on each element in turn. */
function picked(tree: Tree, clicks: number[], pageLevel = false): FactpinDefinition {
  let definition: FactpinDefinition | undefined;
  for (const click of clicks) {
    const result = pick(tree, { definition, examples: [click], pageLevel });
    if (!(result instanceof Unresolved)) definition = result.definition;
  }
  return definition!;
}

/** Clicks on the first value of each suggested column that is shown as text. */
function pickedLikeSuggested(tree: Tree): FactpinDefinition {
  const { facts } = batchOf(suggest(tree, 1)[0]!.definition, tree);
  const firsts = facts.filter(({ field }, at) => facts.findIndex((each) => each.field === field) === at);
  const nodes = firsts.flatMap(
    ({ evidence }) => resolvePath(tree, evidence.location?.nodePath ?? '')?.node ?? [],
  );
  return picked(tree, [...new Set(nodes.map(({ index }) => index))]);
}

test.each([
  ['suggested', (tree: Tree) => suggest(tree, 1)[0]!.definition],
  ['picked', pickedLikeSuggested],
])(
  'nine in ten %s fields outlast a redesign, and none is wrong in a complete batch',
  (_how, define) => {
    const pages = [
      ...Object.entries({ ...COMMERCE, ...EDITORIAL }),
      ['a product', { html: PRODUCT_PAGE }] as const,
    ];
    const seeds = fc.sample(fc.integer(), 4);
    const [lost, wrong]: string[][] = [[], []];
    let fields = 0;
    for (const [name, { html }] of pages) {
      const tree = htmlTree(html);
      const definition = define(tree);
      const before = read(definition, tree).rows;
      for (const seed of seeds) {
        const { complete, rows } = read(definition, redesign(tree, seed));
        for (const id of Object.keys(before[0]!)) {
          fields++;
          if (rows.length === before.length && rows.every((row, at) => row[id] === before[at]![id])) continue;
          lost!.push(`${name}: ${id}`);
          const misread =
            rows.length !== before.length || rows.some((row, at) => row[id] && row[id] !== before[at]![id]);
          if (complete && misread) wrong!.push(`${name}: ${id}`);
        }
      }
    }

    expect(wrong).toEqual([]);
    expect(lost!.length / fields, [...new Set(lost)].join('\n')).toBeLessThanOrEqual(0.1);
  },
  60_000,
);

/** Ways to say what a value is without giving its element a name. `u` marks the values for the test alone. */
const LABELLED: Record<string, (label: string, value: string) => string> = {
  'a term': (label, value) => `<dl><dt>${label}</dt><dd u>${value}</dd></dl>`,
  'a caption above': (label, value) => `<div><div>${label}</div><div u>${value}</div></div>`,
  'a caption below': (label, value) => `<div><div u>${value}</div><div>${label}</div></div>`,
  'words before a colon': (label, value) => `<p u>${label}: ${value}</p>`,
  'a tooltip': (label, value) => `<p u title="${label}">${value}</p>`,
  'an icon': (label, value) =>
    `<i class="icon-${label.replace(' ', '').toLowerCase()}"></i><span u>${value}</span>`,
  'a header': (_label, value) => `<div u>${value}</div>`,
};
const AMOUNTS = ['Total', 'Paid', 'Total tax', 'Grand Total', 'Subtotal'];

function ledger(way: string, labels: string[], rows: number): Tree {
  const values = (n: number) =>
    labels.map((label) => LABELLED[way]!(label, `$${price(n + AMOUNTS.indexOf(label) * 10)}`)).join('');
  const header =
    way === 'a header'
      ? `<div><div>Order</div>${labels.map((label) => `<div>${label}</div>`).join('')}</div>`
      : '';
  const row = (n: number) =>
    `<div class="order"><div><a href="/${n}">${title(n)}</a></div>${values(n)}</div>`;
  return htmlTree(`<html lang="en"><div>${header}${times(rows, row)}</div>`);
}

test.each(Object.keys(LABELLED))('an amount told by %s is never read from its neighbour', (way) => {
  const changes = [
    ['Paid', 'Total'],
    ['Total tax', 'Paid'],
    ['Grand Total', 'Paid'],
    ...fc.sample(fc.shuffledSubarray(AMOUNTS, { minLength: 2 }), 6),
  ];
  for (const rows of /term|caption|colon/.test(way) ? [6, 1] : [6]) {
    const tree = ledger(way, ['Total', 'Paid'], rows);
    const byPicking = picked(tree, positionsOf(tree, '[u]').slice(0, 2), rows === 1);
    for (const definition of rows > 1 ? [byPicking, suggest(tree, 1)[0]!.definition] : [byPicking]) {
      const before = read(definition, tree).rows;
      expect(Object.values(before[0]!)).toEqual(expect.arrayContaining([price(0), price(10)]));
      for (const labels of changes) {
        const after = read(definition, ledger(way, labels, rows)).rows;
        const misread = after.flatMap((row, at) =>
          Object.keys(row).filter((id) => row[id] && row[id] !== before[at]![id]),
        );
        expect(misread, `${labels.join()} in ${JSON.stringify(definition)}`).toEqual([]);
      }
    }
  }
});
