import { type Mark, writePdf } from '../../../../fixtures/pdf.ts';
import { pdfAssets } from '../../../node/io/pdf-assets.ts';
import {
  attributeOf,
  buildTree,
  type ElementNode,
  isElement,
  textContent,
  type Tree,
} from '../../tree/tree.ts';
import { readPdf } from './read.ts';

export const readBytes = async (bytes: Uint8Array, password?: string) =>
  buildTree(await readPdf(bytes, { url: 'https://bank.example/statement.pdf', password, assets: pdfAssets }));

export const pdfTree = async (...pages: Mark[][]) => readBytes(await writePdf(pages));

export const named = (tree: Tree, name: string, within: ElementNode = tree.root) =>
  tree.nodes
    .slice(within.index, within.end)
    .filter(isElement)
    .filter((node) => node.name === name);

const PREFIXES: Record<string, string> = { thead: '# ', tbody: '', tfoot: '= ' };

/** Each table as rows like `a|b`. `# ` marks the header, `= ` the footer, `>2` a column span and `^2` a row span. */
export function sketch(tree: Tree): string[][] {
  const span = (cell: ElementNode, name: string, mark: string) =>
    attributeOf(cell, name)?.replace(/^/, mark) ?? '';
  const cellText = (cell: ElementNode) =>
    textContent(cell) + span(cell, 'colspan', '>') + span(cell, 'rowspan', '^');
  return named(tree, 'table').map((table) =>
    named(tree, 'tr', table).map(
      (row) => PREFIXES[row.parent!.name] + row.children.filter(isElement).map(cellText).join('|'),
    ),
  );
}
