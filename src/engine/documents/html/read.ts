// Saved HTML to a snapshot. Here visibility comes from attributes and inline styles; `hiding.ts` adds the style sheets.
import { defaultTreeAdapter, html, type DefaultTreeAdapterTypes as Parsed } from 'parse5';
import { checkLimit } from '../../limits.ts';
import { parseHtml } from './parser.ts';
import { BLOCK_NAMES, isSecretControl, UNSHOWN_NAMES } from '../../tree/html-rules.ts';
import { Flag, SnapshotWriter, type Snapshot } from '../../tree/snapshot.ts';
import { normalise } from '../../tree/spaces.ts';

/** What an element takes over from those above it. */
interface Inherited {
  undisplayed: boolean;
  invisible: boolean;
  /** Inside a shadow root: the host's own children by slot, and the state of the tree that they belong to. */
  host?: { assigned: Map<string, Parsed.ChildNode[]>; outer: Inherited['host'] };
}

const isElement = (node: Parsed.ChildNode): node is Parsed.Element => 'tagName' in node;
const ownText = (element: Parsed.Element): string =>
  element.childNodes.map((child) => ('value' in child ? child.value : '')).join('');

function attribute({ attrs }: Parsed.Element, name: string): string | undefined {
  for (const each of attrs) if (each.name === name) return each.value;
  return undefined;
}

function shadowRootIn({ childNodes }: Parsed.Element): Parsed.Template | undefined {
  for (const child of childNodes) {
    if (child.nodeName === 'template' && 'content' in child && attribute(child, 'shadowrootmode'))
      return child;
  }
  return undefined;
}

function bySlot(children: readonly Parsed.ChildNode[]): Map<string, Parsed.ChildNode[]> {
  const slots = new Map<string, Parsed.ChildNode[]>();
  for (const child of children) {
    const name = (isElement(child) && attribute(child, 'slot')) || '';
    if (!slots.get(name)?.push(child)) slots.set(name, [child]);
  }
  return slots;
}

function inlineStyle(style: string | undefined, property: RegExp): string | undefined {
  return style && [...style.matchAll(property)].at(-1)?.[1]!.toLowerCase();
}
const DISPLAY = /(?:^|;)\s*display\s*:\s*([a-z-]+)/gi;
const VISIBILITY = /(?:^|;)\s*visibility\s*:\s*([a-z]+)/gi;

function optionsOf(element: Parsed.Element): Parsed.Element[] {
  return element.childNodes
    .filter(isElement)
    .flatMap((child) => (child.tagName === 'option' ? child : optionsOf(child)));
}

function formValue(element: Parsed.Element): string {
  if (element.tagName === 'textarea') return ownText(element);
  if (element.tagName === 'input') {
    const ticks = /^(checkbox|radio)$/i.test(attribute(element, 'type') ?? '');
    return ticks ? String(attribute(element, 'checked') !== undefined) : (attribute(element, 'value') ?? '');
  }
  const options = optionsOf(element);
  const selected = options.filter((option) => attribute(option, 'selected') !== undefined);
  const shown = attribute(element, 'multiple') === undefined ? [selected.at(-1) ?? options[0]] : selected;
  return shown.map((option) => (option ? normalise(ownText(option)) : '')).join(', ');
}

function isUndisplayed(element: Parsed.Element, display: string | undefined): boolean {
  const { tagName, parentNode: parent } = element;
  if (display) return display === 'none';
  if (UNSHOWN_NAMES.has(tagName) || attribute(element, 'hidden') !== undefined) return true;
  if (tagName === 'dialog') return attribute(element, 'open') === undefined;
  if (tagName === 'input') return attribute(element, 'type')?.toLowerCase() === 'hidden';
  // A control's text is its value, and fallback content is not drawn.
  const within = parent?.nodeName;
  if (within === 'select' || within === 'video' || within === 'audio') return true;
  return (
    within === 'details' && tagName !== 'summary' && attribute(parent as Parsed.Element, 'open') === undefined
  );
}

function write(writer: SnapshotWriter, element: Parsed.Element, above: Inherited): void {
  const { tagName: name, namespaceURI } = element;
  const style = attribute(element, 'style');
  const display = inlineStyle(style, DISPLAY);
  const visibility = inlineStyle(style, VISIBILITY);
  const undisplayed = above.undisplayed || isUndisplayed(element, display);
  const invisible =
    visibility && visibility !== 'inherit' ? /^(hidden|collapse)$/.test(visibility) : above.invisible;
  const shadow = shadowRootIn(element);
  const control = name === 'input' || name === 'select' || name === 'textarea';
  const secret = control && isSecretControl((each) => attribute(element, each));

  let flags = undisplayed || invisible ? Flag.hidden : 0;
  if (BLOCK_NAMES.has(name) || (display && !/^(inline|contents|none)/.test(display))) flags |= Flag.block;
  if (shadow) flags |= Flag.shadowHost;
  if (namespaceURI === html.NS.SVG) flags |= Flag.svg;
  if (namespaceURI === html.NS.MATHML) flags |= Flag.mathml;
  const attributes: string[] = [];
  for (const each of element.attrs) {
    if (!secret || each.name !== 'value')
      attributes.push(each.prefix ? `${each.prefix}:${each.name}` : each.name, each.value);
  }
  const position = writer.open(name, flags, attributes);
  if (control && !secret) writer.snapshot.values.push([position, formValue(element)]);
  if (name === 'iframe')
    writer.snapshot.frames.push({ position, url: attribute(element, 'src') ?? '', read: false });

  let children = secret || name === 'iframe' ? [] : element.childNodes;
  let { host } = above;
  if (shadow) {
    host = { assigned: bySlot(children.filter((child) => child !== shadow)), outer: host };
    children = shadow.content.childNodes;
  } else if (name === 'slot' && host) {
    const slot = attribute(element, 'name') ?? '';
    const assigned = host.assigned.get(slot);
    // Only the first slot of a name is filled.
    host.assigned.delete(slot);
    if (assigned) [children, host] = [assigned, host.outer];
  }
  const unchanged = undisplayed === above.undisplayed && invisible === above.invisible && host === above.host;
  const below = unchanged ? above : { undisplayed, invisible, host };
  for (const child of children) {
    if (isElement(child)) write(writer, child, below);
    else if ('value' in child) writer.text(child.value);
  }
  writer.close();
}

/** Their end tags may be left out. */
const NEEDS_NO_END =
  /^(html|head|body|p|li|d[dt]|t[dhr]|t(body|head|foot)|caption|colgroup|opt(ion|group)|r[pt])$/;
/** Careless pages leave these open. */
const OFTEN_UNCLOSED = /^(main|section|form|center|font|[abiu])$/;

/** Whether a whole document ends while elements that need an end tag are `open`. A fragment may end anyhow. */
function isCutOff(source: string, open: readonly string[]): boolean {
  if (!/<(!doctype|html)\b/i.test(source.slice(0, 2000)) || /<\/(body|html)\s*>/i.test(source.slice(-20_000)))
    return false;
  const unclosed = open.filter((name) => !NEEDS_NO_END.test(name));
  const endsInTag = source.trimEnd().endsWith('>');
  return unclosed.some((name) => !endsInTag || !OFTEN_UNCLOSED.test(name));
}

export function readHtml(source: string, url: string): Snapshot {
  const open: string[] = [];
  let nodes = 0;
  // The parser's time grows with the square of the depth, and its memory with the nodes, so the limits are
  // checked while it runs.
  const treeAdapter: typeof defaultTreeAdapter = {
    ...defaultTreeAdapter,
    createElement(name, namespace, attributes) {
      checkLimit('documentNodes', ++nodes);
      return defaultTreeAdapter.createElement(name, namespace, attributes);
    },
    appendChild(parent, child) {
      // Most elements have one child, and a list that grows by `push` keeps room for 17.
      if (parent.childNodes.length) parent.childNodes.push(child);
      else parent.childNodes = [child];
      child.parentNode = parent;
    },
    insertText(parent, text) {
      const last = parent.childNodes.at(-1);
      if (last && 'value' in last) last.value += text;
      else treeAdapter.appendChild(parent, defaultTreeAdapter.createTextNode(text));
    },
    createCommentNode(text) {
      checkLimit('documentNodes', ++nodes);
      return defaultTreeAdapter.createCommentNode(text);
    },
    onItemPush({ tagName }): void {
      checkLimit('documentLevels', open.push(tagName));
    },
    onItemPop({ tagName }): void {
      open.splice(open.lastIndexOf(tagName), 1);
    },
  };
  const writer = new SnapshotWriter('html', url);
  write(writer, parseHtml(source, { treeAdapter }).childNodes.find(isElement)!, {
    undisplayed: false,
    invisible: false,
  });
  if (isCutOff(source, open)) writer.snapshot.isCutOff = true;
  return writer.snapshot;
}
