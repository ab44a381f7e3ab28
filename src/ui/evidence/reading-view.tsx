/**
 * A saved page, redrawn for reading. Nothing of the page's own markup is used: elements come from the short
 * list below, and no attribute is copied but the spans of table cells, as numbers. So there is nothing that
 * could run, load, submit or lead anywhere, whatever the page held.
 */
import { h, type ComponentChild, type VNode } from 'preact';
import type { Span } from '../../engine/plan/spans.ts';
import { pageLabel } from '../../engine/tree/page-label.ts';
import { Flag } from '../../engine/tree/snapshot.ts';
import {
  attributeOf,
  contains,
  isHidden,
  type ElementNode,
  type Tree,
  type TreeNode,
} from '../../engine/tree/tree.ts';
import type { Aside, Citation } from './citation.ts';

const ASIDE_CONTEXT_CHARACTERS = 120;
/** A row of a list that styles laid out side by side has about this many nodes at most. */
const LINE_NODES = 60;

const TABLE_PARTS: Record<string, string> = {
  thead: 'tbody',
  tbody: 'tbody',
  tfoot: 'tbody',
  tr: 'tr',
  td: 'td',
  th: 'td',
};
const LOOKS: [look: string, names: RegExp][] = [
  ['heading', /^h[1-3]$/],
  ['strong', /^(h[4-6]|b|strong|th|dt|caption|legend|summary)$/],
  ['link', /^a$/],
  ['struck', /^(s|del|strike)$/],
  ['item', /^(li|article)$/],
  ['paragraph', /^(p|pre|blockquote|table|ul|ol|dl|header|footer|section)$/],
  ['control', /^(button|input|select|textarea)$/],
];

function marked(text: string, spans: Span[]): ComponentChild[] {
  let done = 0;
  const parts = spans.flatMap(({ start, end }) => {
    if (end <= done) return [];
    const [before, quote] = [text.slice(done, start), text.slice(Math.max(done, start), end)];
    done = end;
    return [before, <mark>{quote}</mark>];
  });
  return [...parts, text.slice(done)];
}

function drawAside({ place, raw, start, end }: Aside): VNode {
  const [from, to] = [Math.max(0, start - ASIDE_CONTEXT_CHARACTERS), end + ASIDE_CONTEXT_CHARACTERS];
  return (
    <span class="aside">
      <span class="muted small">{place}</span>
      <code>
        {from > 0 && '…'}
        {marked(raw.slice(from, to), [{ start: start - from, end: end - from }])}
        {to < raw.length && '…'}
      </code>
    </span>
  );
}

/** Styles turn inline elements into blocks when they lay them out in a row, and the styles are not saved. */
function isLine({ children, index, end }: ElementNode): boolean {
  const isItem = (child: TreeNode): boolean =>
    child.kind === 'element' &&
    (child.flags & Flag.block) !== 0 &&
    /^(span|a|time|button|nav)$/.test(child.name);
  return end - index < LINE_NODES && children.filter(isItem).length > 1;
}

function tagOf({ name, flags }: ElementNode): string {
  if (name === 'table' || name === 'br') return name;
  if (Object.hasOwn(TABLE_PARTS, name)) return TABLE_PARTS[name]!;
  return flags & Flag.block ? 'div' : 'span';
}

/** As it would be typed, with each cited attribute marked in its place. */
function drawXml(element: ElementNode, children: ComponentChild[], { asides, whole }: Citation): VNode {
  const { name, attributes } = element;
  const cited = asides.get(element) ?? [];
  const drawAttribute = (key: string, index: number): ComponentChild =>
    index % 2 === 0 && [
      ` ${key}="`,
      <span class="value">
        {marked(
          attributes[index + 1]!,
          cited.filter(({ attribute }) => attribute === key),
        )}
      </span>,
      '"',
    ];
  return (
    <div class={whole.has(element) ? 'xml cited' : 'xml'}>
      <span class="muted">{['<', name, attributes.map(drawAttribute), children.length ? '>' : '/>']}</span>
      {children}
      {children.length > 0 && <span class="muted">{`</${name}>`}</span>}
    </div>
  );
}

/** What a file's own program shows around its content: the name of a page or sheet, and the numbers of rows. */
function ownMargin(tree: Tree, element: ElementNode): ComponentChild {
  const label = pageLabel(tree, element);
  if (label) return <div class="page-label muted">{label}</div>;
  const row = tree.snapshot.kind !== 'html' && element.name === 'tr' && attributeOf(element, 'data-row');
  return row && <td class="row-number muted">{row}</td>;
}

/** Draws the nodes from position `start` to `end`, inside their ancestors. */
export function readingView(tree: Tree, citation: Citation, { start, end }: Span): ComponentChild {
  const cited = [...citation.spans.keys(), ...citation.asides.keys(), ...citation.whole];
  const isXml = tree.snapshot.kind === 'xml';

  function draw(node: TreeNode): ComponentChild {
    if ((node.end <= start || node.index >= end) && !cited.some((each) => contains(node, each))) return null;
    const asides = citation.asides.get(node)?.map(drawAside);
    if (node.kind === 'text')
      return [!isHidden(node) && marked(node.text, citation.spans.get(node) ?? []), asides];
    const children = node.children.map(draw);
    // A hidden element may have children that are shown.
    if (isHidden(node)) return [children, asides];
    if (isXml) return drawXml(node, children, citation);
    const tag = tagOf(node);
    const looks = [
      LOOKS.find(([, names]) => names.test(node.name))?.[0],
      isLine(node) && 'side-by-side',
      citation.whole.has(node) && 'cited',
    ];
    const span = (name: string): number | undefined =>
      (tag === 'td' && Number(attributeOf(node, name))) || undefined;
    const own = node.name === 'img' ? attributeOf(node, 'alt') : tree.values.get(node.index);
    return h(
      tag,
      { class: looks.filter(Boolean).join(' '), colSpan: span('colspan'), rowSpan: span('rowspan') },
      ownMargin(tree, node),
      own,
      node.name !== 'textarea' && children,
      asides,
    );
  }

  return draw(tree.root);
}
