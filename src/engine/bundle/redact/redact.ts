/**
 * A snapshot that can be handed to others: what the page shows, its structure, and what the evidence cites. All else
 * is blanked, whatever it is called, because no list of the places where sites put tokens could be complete.
 */
import type { Evidence } from '../../plan/batch.ts';
import { withoutQuery } from '../../plan/extract.ts';
import { isText, placeEvidence, textSpans, type Span } from '../../plan/spans.ts';
import { FORM_VALUE_STEP } from '../../tree/path.ts';
import type { Snapshot, SnapshotNode } from '../../tree/snapshot.ts';
import { isHidden as isMarkedHidden, type ElementNode, type Tree } from '../../tree/tree.ts';
import { redactJson } from './json.ts';
import { filled, pagerMask, restore, type Mask } from './masks.ts';
import type { TokenValues } from '../../token-values.ts';

const STRUCTURE = new RegExp(
  '^(class|id|name|type|role|rel|for|slot|scope|headers|(col|row)?span|width|height|dir|' +
    '(xml:)?lang|xmlns(:.+)?|itemprop|property|hidden|disabled|' +
    'aria-(disabled|hidden|current|selected|expanded|busy|level|setsize|posinset|(col|row)(span|index|count)))$',
);
const NAMING = /^(id|name|for)$/;
/** Some frameworks send the token as the name of a field. */
const looksRandom = (value: string): boolean => /[\w+/=-]{16}/.test(value) && /\d/.test(value);
/** Text that a reader gets from a shown element. */
const SHOWN = /^(alt|title|placeholder|aria-label)$/;
/** A link with such an address is a button. */
const NO_ADDRESS = /^(#|javascript:(void\(0\))?;?)$/;
/** What a pager keeps its page numbers and the names of its icons in. */
const OF_PAGER = /^((xlink:)?href|src|value|max|onclick|data-.+|aria-.+|alt|title)$/;
/** Weight tells a table's header. The rest of a style may hold addresses. */
const WEIGHT = /font(-weight)?\s*:\s*(bold(er)?|\d00)\b/gi;

/** The cited spans, by position and then by attribute name, `#value`, or '' for a text node. */
type Cited = Map<number, Map<string, Span[]>>;

function citedSpans(tree: Tree, evidences: Iterable<Evidence>): Cited {
  const cited: Cited = new Map();
  const add = (position: number, part: string, span: Span): void => {
    const parts = cited.get(position) ?? cited.set(position, new Map()).get(position)!;
    (parts.get(part) ?? parts.set(part, []).get(part)!).push(span);
  };
  for (const evidence of evidences) {
    const { target, span } = placeEvidence(tree, evidence) ?? {};
    if (!target || !span) continue;
    if (!isText(target)) add(target.node.index, target.attribute ?? FORM_VALUE_STEP, span);
    else for (const [text, part] of textSpans(tree, target.node, span)) add(text.index, '', part);
  }
  return cited;
}

/**
 * Returns what blanks the snapshot with a given mask, sparing the plain words of the nodes at `pager`. The elements
 * at `links` keep their addresses. The nodes at `styleHidden` are blanked like hidden ones.
 */
export function redactorOf(
  tree: Tree,
  evidences: Iterable<Evidence>,
  tokens: TokenValues,
  links: ReadonlySet<number>,
  styleHidden: ReadonlySet<number>,
): (mask: Mask, pager?: ReadonlySet<number>) => Snapshot {
  const { snapshot } = tree;
  const cited = citedSpans(tree, evidences);
  const isHidden = (node: Tree['nodes'][number]): boolean =>
    isMarkedHidden(node) || styleHidden.has(node.index);
  const isMarkup = snapshot.kind === 'html' || snapshot.kind === 'xml';

  function keptAttribute(element: ElementNode, name: string, value: string): string | undefined {
    if (STRUCTURE.test(name)) return NAMING.test(name) && looksRandom(value) ? undefined : value;
    if (name === 'style') {
      const weights = Array.from(value.matchAll(WEIGHT), ({ index, 0: { length } }) => ({
        start: index,
        end: index + length,
      }));
      return weights.length ? restore(value, filled(value, ' '), weights) : undefined;
    }
    if (name === 'href' && (links.has(element.index) || NO_ADDRESS.test(value))) return value;
    // Cited links are resolved against it.
    if (element.name === 'base' && name === 'href')
      return withoutQuery(value).padEnd(Array.from(value).length);
    // The attributes of a PDF or an Office file are our reader's own, apart from its links.
    return !isHidden(element) && (isMarkup ? SHOWN.test(name) : name !== 'href') ? value : undefined;
  }

  return (mask, pager) => {
    function inPager(element: ElementNode, text: string, attribute?: string): string | undefined {
      const isSecret =
        /^(script|style|meta)$/.test(element.name) || (element.name === 'input' && isHidden(element));
      const isSpared = pager?.has(element.index) && !isSecret && (!attribute || OF_PAGER.test(attribute));
      // Tokens go first, since one with a part masked would not be known again.
      return isSpared ? pagerMask(tokens.scrub(text)) : undefined;
    }

    function blank(position: number, part: string, text: string, kept: string | undefined): string {
      const spans = cited.get(position)?.get(part) ?? [];
      return restore(text, tokens.scrub(kept ?? redactJson(text, spans, mask) ?? mask(text)), spans);
    }

    const nodes = tree.nodes.map((node): SnapshotNode => {
      if (node.kind === 'text')
        return blank(node.index, '', node.text, isHidden(node) ? inPager(node.parent, node.text) : node.text);
      const attributes = node.attributes.map((text, at) => {
        const name = node.attributes[at - 1]!;
        if (at % 2 === 0) return tokens.scrub(text);
        return blank(node.index, name, text, keptAttribute(node, name, text) ?? inPager(node, text, name));
      });
      return [node.name, node.flags, node.end, ...attributes];
    });
    return {
      ...snapshot,
      nodes,
      values: snapshot.values.map(([position, value]) => {
        const isKept = !isHidden(tree.nodes[position]!) || value === 'true' || value === 'false';
        return [position, blank(position, FORM_VALUE_STEP, value, isKept ? value : undefined)];
      }),
      frames: snapshot.frames.map((frame) => ({
        ...frame,
        url: isHidden(tree.nodes[frame.position]!) ? '' : tokens.scrub(withoutQuery(frame.url)),
      })),
    };
  };
}
