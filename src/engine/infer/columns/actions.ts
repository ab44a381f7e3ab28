// Tells the links and buttons that do something to a row from the values that it shows.
import { partsNamed } from '../../tree/text-parts.ts';
import { attributeOf, closest, isElement, type ElementNode, type TreeNode } from '../../tree/tree.ts';
import type { PageIndex } from '../page-index/page-index.ts';
import { sampleOf } from '../page-index/relations.ts';
import type { Member } from '../page-index/slots.ts';
import type { ColumnCandidate } from './column-candidates.ts';

const CONTROL =
  /(^|[-_])(btn|button|tooltip|dropdown|menu|popover|share|wishlist|compare|cta|actions?)([-_]|$)/i;
const VERB = new RegExp(
  String.raw`^\P{L}*(edit|view|show|see|read|more|details?|delete|remove|copy|download|print|share|reply|add|buy|` +
    'track|renew|pay|select|pdf|bearbeiten|anzeigen|ansehen|löschen|mehr|herunterladen|modifier|voir|supprimer|' +
    String.raw`télécharger|editar|ver|eliminar|descargar)(?!\p{L})`,
  'iu',
);

/** A form control, or an element that the page names as a button or menu. */
export function isControl(pageIndex: PageIndex, element: ElementNode, item: ElementNode): boolean {
  if (/^(select|input|textarea)$/.test(element.name)) return true;
  const named =
    element.name === 'button' || pageIndex.anchors(element).some(({ name }) => name && CONTROL.test(name));
  // A whole card may be a button, but a cell's actions may well be longer than its value.
  const share = /^t[dh]$/.test(item.name) ? 1 : 2;
  return (
    named &&
    pageIndex.textLength(element) * share < pageIndex.textLength(item) &&
    !/\p{Sc}/u.test(pageIndex.text(element))
  );
}

/** The links or buttons that hold all the words of a member, if there are such. */
function clickablesOf(
  pageIndex: PageIndex,
  draft: ColumnCandidate,
  { element }: Member,
): ElementNode[] | undefined {
  let nodes: readonly TreeNode[] = draft.ownText
    ? element.children.filter((child) => !isElement(child))
    : pageIndex.tree.nodes.slice(element.index, element.end);
  if (draft.line || draft.label) nodes = partsNamed(element, draft).flatMap((part) => part.nodes);
  const holders = nodes
    .filter(
      (node) => !isElement(node) && pageIndex.textLength(node) && /[\p{L}\p{N}]/u.test(pageIndex.text(node)),
    )
    .map((node) => closest(node, ({ name }) => /^(a|button|label)$/.test(name)));
  return holders.length && holders.every((holder) => !!holder) ? holders : undefined;
}

/**
 * Such as "Edit | Delete": the same few words, which lead somewhere else in each row. A customer's name that all
 * rows happen to share leads to one place.
 */
export function isAction(pageIndex: PageIndex, draft: ColumnCandidate): boolean {
  const sample = sampleOf(draft.members, 12);
  const texts = new Set(sample.map(({ row }) => draft.values[row]!));
  if (
    texts.size > Math.max(1, sample.length / 3) &&
    ![...texts].every((text) => text.length < 30 && VERB.test(text))
  )
    return false;
  const clickables = sample.map((member) => clickablesOf(pageIndex, draft, member));
  if (!clickables.every((found) => !!found)) return false;
  const targets = new Set(
    clickables.map((found) => found.map((each) => attributeOf(each, 'href') ?? '#').join(' ')),
  );
  if ([...texts].every((text) => VERB.test(text))) return true;
  return (
    texts.size === 1 &&
    sample.length > 1 &&
    !/\d/.test([...texts][0]!) &&
    (targets.size > 1 || /^(#|javascript:)/.test([...targets][0]!))
  );
}
