// The list in which a pager offers to show more rows on each page.
import { normalise } from '../../tree/spaces.ts';
import { contains, isElement, isHidden, textContent, type ElementNode, type Tree } from '../../tree/tree.ts';

export interface PageSize {
  /** The position of the `select`. */
  position: number;
  /** The labels of its options, with the rows that each stands for, from the smallest up. */
  sizes: { label: string; rows: number }[];
  /** The label of the one that is chosen. */
  chosen: string;
}

/** Larger pages would hold up the tab for longer than their clicks. */
const MOST_ROWS = 1000;
const SIZE = /^\D{0,12}(\d{1,3}(?:[,.]?000)?)\D{0,20}$/;

function sizesIn({ nodes }: Tree, select: ElementNode): PageSize['sizes'] {
  const labels = nodes
    .slice(select.index, select.end)
    .filter((node) => isElement(node) && node.name === 'option')
    .map((option) => normalise(textContent(option)));
  const sizes = labels.flatMap((label) => {
    const rows = Number(SIZE.exec(label)?.[1]!.replace(/\D/, ''));
    return rows > 0 ? { label, rows } : [];
  });
  // "All" may be one of them. A list of page numbers, days or years counts up in ones.
  const isSizes =
    sizes.length > 1 &&
    sizes.length >= labels.length - 1 &&
    sizes.every(({ rows }, at) => rows % 5 === 0 && rows > (sizes[at - 1]?.rows ?? 0));
  return isSizes ? sizes.filter(({ rows }) => rows <= MOST_ROWS) : [];
}

export function findPageSize(tree: Tree, rows: readonly ElementNode[]): PageSize | undefined {
  for (const [position, chosen] of tree.values) {
    const select = tree.nodes[position] as ElementNode;
    if (select.name !== 'select' || isHidden(select) || rows.some((row) => contains(row, select))) continue;
    const sizes = sizesIn(tree, select);
    if (sizes.some(({ label }) => label === chosen) && speaksOfPages(select))
      return { position, sizes, chosen };
  }
  return undefined;
}

const PAGE_WORDS = /page|rows|entries|length|limit|seite|einträge|zeilen|lignes|página|filas|pagina|每页/i;

/** A list of amounts or distances has such numbers too, and choosing from it would change which rows there are. */
function speaksOfPages(select: ElementNode): boolean {
  const around = [select.parent, select.parent?.parent].flatMap((each) =>
    each && each.end - each.index < select.end - select.index + 12 ? textContent(each) : [],
  );
  return PAGE_WORDS.test([...select.attributes, ...around].join(' '));
}
