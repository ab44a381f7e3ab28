// Whether a page on which no row was found shows that it has none, as against an error or another page.
import { visibleText } from '../tree/mapped-text.ts';
import { attributeOf, isElement, isHidden, type ElementNode, type Tree } from '../tree/tree.ts';
import { anyOf, pattern, word } from './patterns.ts';

const NONE = anyOf(`
  no none nothing keine?[nrs]? nichts aucune?s? pas_de rien ningún ninguna? sin nessuna? nenhuma? não_há geen
  inga ingen brak нет ничего
`);
const NO_ROWS = pattern(
  [
    `^(?:\\p{L}+,? ){0,5}(?:${NONE})(?!\\p{L})(?! ?[.:#]| longer| more)[ ]\\p{L}`,
    '(?:^|[^\\d.,])0 \\p{L}{3,}s(?!\\p{L})|^0 \\p{L}{3,}',
    word(`(?:not|\\p{L}+n['’]t|never) (?:\\p{L}+ ){1,2}any|is empty|ist leer|est vide|не найден\\p{L}*`),
    'ありません|没有|沒有|暂无|없습니다',
  ].join('|'),
);
const TROUBLE = pattern(
  word(
    anyOf(`
      error went_wrong unavailable failed try_again_later timed_out page_not_found 404 permission access_denied
      no_access no_connection maintenance fehler erreur errore erro ошибка
    `),
  ),
);
/** In characters. A longer text is prose that happens to hold such words. */
const LONGEST_MESSAGE = 160;

const isAside = (element: ElementNode): boolean =>
  /^(nav|aside|footer|select|button|label|dialog|a)$/.test(element.name) ||
  (element.name === 'header' && element.parent?.name === 'body') ||
  /^(navigation|complementary|contentinfo|banner|dialog|menu)$/.test(attributeOf(element, 'role') ?? '');

function isBareTable({ nodes }: Tree, table: ElementNode): boolean {
  const names = nodes.slice(table.index, table.end).flatMap((node) => (isElement(node) ? node.name : []));
  return names.includes('th') && !names.includes('td');
}

/** The page's main part, element by element, each with its words if it is a short message. */
function* mainElements({ nodes }: Tree): Generator<[ElementNode, string]> {
  for (let index = 0; index < nodes.length; index++) {
    const node = nodes[index]!;
    if (!isElement(node)) continue;
    if (isHidden(node) || isAside(node)) index = node.end - 1;
    else {
      const hasOwnText = node.children.some((child) => !isElement(child) && child.text.trim());
      const text = hasOwnText && node.end - index < 20 ? visibleText(node) : '';
      yield [node, text.length > LONGEST_MESSAGE ? '' : text];
    }
  }
}

/** For a page that has rows: the words on it that would otherwise be taken for a sign, such as "No hidden fees". */
export const falseSigns = (tree: Tree): Set<string> =>
  new Set(
    Array.from(mainElements(tree), ([, text]) => text).filter(
      (text) => text && (NO_ROWS.test(text) || TROUBLE.test(text)),
    ),
  );

/** `said`: in words, such as "No orders in 2019". `shown`: only by a table that has nothing but its header. */
export function findNoRows(tree: Tree, ignored?: ReadonlySet<string>): 'said' | 'shown' | undefined {
  let sign: 'said' | 'shown' | undefined;
  for (const [element, text] of mainElements(tree)) {
    if (element.name === 'table' && isBareTable(tree, element)) sign ??= 'shown';
    if (!text || ignored?.has(text)) continue;
    if (TROUBLE.test(text)) return undefined;
    if (NO_ROWS.test(text)) sign = 'said';
  }
  return sign;
}
