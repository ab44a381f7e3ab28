// Saved HTML to a snapshot. Here visibility comes from attributes and inline styles; `hiding.ts` adds the style sheets.
import { attributeIn, Dom, type DomTypes, type NodeId } from './dom.ts';
import { parseHtml } from './parser.ts';
import { BLOCK_NAMES, isSecretControl, UNSHOWN_NAMES } from '../../tree/html-rules.ts';
import { Flag, SnapshotWriter, type Snapshot, type SnapshotElement } from '../../tree/snapshot.ts';
import { normalise } from '../../tree/spaces.ts';

/** What an element takes over from those above it. */
interface Inherited {
  undisplayed: boolean;
  invisible: boolean;
  /** Inside a shadow root: the host's own children by slot, and the state of the tree that they belong to. */
  host: { assigned: Map<string, NodeId[]>; outer: Inherited['host'] } | undefined;
}

const has = (element: SnapshotElement, name: string): boolean => attributeIn(element, name) !== undefined;
const ownText = (dom: Dom, node: NodeId): string =>
  dom.getChildNodes(node).filter(dom.isTextNode).map(dom.getTextNodeContent).join('');

/** The `template` that holds the node's shadow root. */
function shadowRootIn(dom: Dom, node: NodeId): NodeId | undefined {
  for (let child = dom.getFirstChild(node); child; child = dom.nextSibling(child)) {
    const content = dom.contentOf(child);
    const isTemplate = typeof content === 'object' && content[0] === 'template';
    if (isTemplate && dom.getTemplateContent(child) && attributeIn(content, 'shadowrootmode')) return child;
  }
  return undefined;
}

function bySlot(dom: Dom, children: readonly NodeId[]): Map<string, NodeId[]> {
  const slots = new Map<string, NodeId[]>();
  for (const child of children) {
    const name = (dom.isElementNode(child) && attributeIn(dom.element(child), 'slot')) || '';
    if (!slots.get(name)?.push(child)) slots.set(name, [child]);
  }
  return slots;
}

function inlineStyle(style: string | undefined, property: RegExp): string | undefined {
  return style && [...style.matchAll(property)].at(-1)?.[1]!.toLowerCase();
}
const DISPLAY = /(?:^|;)\s*display\s*:\s*([a-z-]+)/gi;
const VISIBILITY = /(?:^|;)\s*visibility\s*:\s*([a-z]+)/gi;

function optionsOf(dom: Dom, node: NodeId): NodeId[] {
  return dom
    .getChildNodes(node)
    .filter((child) => dom.isElementNode(child))
    .flatMap((child) => (dom.getTagName(child) === 'option' ? child : optionsOf(dom, child)));
}

function formValue(dom: Dom, node: NodeId): string {
  const element = dom.element(node);
  if (element[0] === 'textarea') return ownText(dom, node);
  if (element[0] === 'input') {
    const ticks = /^(checkbox|radio)$/i.test(attributeIn(element, 'type') ?? '');
    return ticks ? String(has(element, 'checked')) : (attributeIn(element, 'value') ?? '');
  }
  const options = optionsOf(dom, node);
  const selected = options.filter((option) => has(dom.element(option), 'selected'));
  const shown = has(element, 'multiple') ? selected : [selected.at(-1) ?? options[0]];
  return shown.map((option) => (option ? normalise(ownText(dom, option)) : '')).join(', ');
}

function isUndisplayed(dom: Dom, node: NodeId, display: string | undefined): boolean {
  const element = dom.element(node);
  const name = element[0];
  if (display) return display === 'none';
  if (UNSHOWN_NAMES.has(name) || has(element, 'hidden')) return true;
  if (name === 'dialog') return !has(element, 'open');
  if (name === 'input') return attributeIn(element, 'type')?.toLowerCase() === 'hidden';
  // A control's text is its value, and fallback content is not drawn.
  const parent = dom.contentOf(dom.getParentNode(node)!) as SnapshotElement | undefined;
  const within = parent?.[0];
  if (within === 'select' || within === 'video' || within === 'audio') return true;
  return within === 'details' && name !== 'summary' && !has(parent!, 'open');
}

/** Notes the control's value, or says that it is a secret and removes it. */
function isKeptSecret({ snapshot }: SnapshotWriter, dom: Dom, node: NodeId, position: number): boolean {
  const element = dom.element(node);
  const isSecret = isSecretControl((name) => attributeIn(element, name));
  if (!isSecret) snapshot.values.push([position, formValue(dom, node)]);
  const at = isSecret ? element.findIndex((each, index) => index % 2 === 1 && each === 'value') : -1;
  if (at > 0) element.splice(at, 2);
  return isSecret;
}

function write(writer: SnapshotWriter, dom: Dom, node: NodeId, above: Inherited): void {
  const element = dom.contentOf(node);
  if (typeof element === 'string') writer.text(element);
  if (typeof element !== 'object') return;
  const name = element[0];
  const style = attributeIn(element, 'style');
  const display = inlineStyle(style, DISPLAY);
  const visibility = inlineStyle(style, VISIBILITY);
  const undisplayed = above.undisplayed || isUndisplayed(dom, node, display);
  const invisible =
    visibility && visibility !== 'inherit' ? /^(hidden|collapse)$/.test(visibility) : above.invisible;
  const shadow = dom.hasTemplates ? shadowRootIn(dom, node) : undefined;

  if (undisplayed || invisible) element[1] |= Flag.hidden;
  if (BLOCK_NAMES.has(name) || (display && !/^(inline|contents|none)/.test(display)))
    element[1] |= Flag.block;
  if (shadow) element[1] |= Flag.shadowHost;
  const position = writer.openElement(element);
  const isControl = name === 'input' || name === 'select' || name === 'textarea';
  if (name === 'iframe')
    writer.snapshot.frames.push({ position, url: attributeIn(element, 'src') ?? '', read: false });
  if (name === 'iframe' || (isControl && isKeptSecret(writer, dom, node, position))) return writer.close();

  let { host } = above;
  /** What is shown in place of the element's own children. */
  let shown: NodeId[] | undefined;
  if (shadow) {
    const own = dom.getChildNodes(node).filter((child) => child !== shadow);
    host = { assigned: bySlot(dom, own), outer: host };
    shown = dom.getChildNodes(dom.getTemplateContent(shadow));
  } else if (name === 'slot' && host) {
    const slot = attributeIn(element, 'name') ?? '';
    shown = host.assigned.get(slot);
    // Only the first slot of a name is filled.
    host.assigned.delete(slot);
    if (shown) host = host.outer;
  }
  const unchanged = undisplayed === above.undisplayed && invisible === above.invisible && host === above.host;
  const below = unchanged ? above : { undisplayed, invisible, host };
  if (shown) for (const child of shown) write(writer, dom, child, below);
  else
    for (let child = dom.getFirstChild(node); child; child = dom.nextSibling(child))
      write(writer, dom, child, below);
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

/** In a page that is dense with markup. */
const CHARACTERS_PER_NODE = 12;

export function readHtml(source: string, url: string): Snapshot {
  const dom = new Dom(source.length / CHARACTERS_PER_NODE);
  const writer = new SnapshotWriter('html', url);
  for (const node of dom.getChildNodes(parseHtml<DomTypes>(source, dom)))
    write(writer, dom, node, { undisplayed: false, invisible: false, host: undefined });
  if (isCutOff(source, dom.open)) writer.snapshot.isCutOff = true;
  return writer.snapshot;
}
