// Changes the test pages as sites change theirs, and reads them with the definitions that were made before.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { COMMERCE, PRODUCT_PAGE } from '../../../fixtures/pages/commerce.ts';
import { EDITORIAL } from '../../../fixtures/pages/editorial.ts';
import { Flag, SnapshotWriter } from '../tree/snapshot.ts';
import { htmlTree } from '../tree/testing.ts';
import {
  attributeOf,
  buildTree,
  isElement,
  type ElementNode,
  type Tree,
  type TreeNode,
} from '../tree/tree.ts';
import { suggest } from './suggest.ts';
import { read } from './testing.ts';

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

test('nine in ten fields outlast a redesign, and none is wrong in a complete batch', () => {
  const pages = [
    ...Object.entries({ ...COMMERCE, ...EDITORIAL }),
    ['a product', { html: PRODUCT_PAGE }] as const,
  ];
  const seeds = fc.sample(fc.integer(), 5);
  const [lost, wrong]: string[][] = [[], []];
  let fields = 0;
  for (const [name, { html }] of pages) {
    const tree = htmlTree(html);
    const { definition } = suggest(tree, 1)[0]!;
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
}, 30_000);
