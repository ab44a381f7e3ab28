import { attributeOf, isElement, type Tree } from '../../tree/tree.ts';

const MAX_NAMED = 10;

/** Says which pages of a PDF show content that is not there as text, if any do. */
export function unreadPages({ root, snapshot }: Tree): string | undefined {
  if (snapshot.kind !== 'pdf') return undefined;
  const numbers = root.children
    .filter(isElement)
    .filter((page) => attributeOf(page, 'data-no-text') !== undefined)
    .map((page) => attributeOf(page, 'number'));
  if (!numbers.length) return undefined;
  const more = numbers.length > MAX_NAMED ? ` and ${numbers.length - MAX_NAMED} more` : '';
  const pages =
    numbers.length > 1
      ? `Pages ${numbers.slice(0, MAX_NAMED).join(', ')}${more} are`
      : `Page ${numbers[0]} is`;
  return `${pages} without text that can be read or recognised. Scan the document again at 300 dpi.`;
}
