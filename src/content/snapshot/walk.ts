// The live page to a snapshot, in one synchronous walk that only reads. The page is blocked meanwhile, so
// this writes the node list itself, and asks the DOM as little as it can.
import { checkLimit, LIMITS, overLimit } from '../../engine/limits.ts';
import { BLOCK_NAMES } from '../../engine/tree/html-rules.ts';
import { Flag, SnapshotWriter, type Snapshot, type SnapshotElement } from '../../engine/tree/snapshot.ts';
import { normalise } from '../../engine/tree/spaces.ts';
import type { RemoteFrame } from '../../protocol/page.ts';
import { withoutCardNumbers } from './cards.ts';
import * as dom from '../dom.ts';
import { framePath, showsItsPage } from './frames.ts';
import { isDrawnAsDots, isSecret, type Control } from './secrets.ts';
import { Typography } from './typography.ts';
import { VisibilityTracker, WordGaps } from './visibility.ts';

export type Root = Document | ShadowRoot;

// What a node takes over from above, beside the namespace flags.
/** The text below was typed by the user. */
const TYPED = 1 << 16;
/** Nothing below is drawn, whatever its style says. */
const UNDRAWN = 1 << 17;
const FOREIGN = Flag.svg | Flag.mathml;
const NAMESPACE_FLAGS = new Map<string | null, number>([
  ['http://www.w3.org/2000/svg', Flag.svg],
  ['http://www.w3.org/1998/Math/MathML', Flag.mathml],
]);
const POSSIBLE_HOSTS = new Set(
  'article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span'.split(' '),
);
const SPECIAL_NAMES = new Set('input select textarea iframe frame canvas slot details svg math'.split(' '));
/** A shorter secret may equal another field's value by chance. */
const SHORTEST_COPY = 6;

/** Only spaces and line ends, as between tags. */
function isLayout(text: string): boolean {
  for (let index = 0; index < text.length; index++) if (text.charCodeAt(index) > 32) return false;
  return true;
}

const isText = (node: Node): node is Text => dom.nodeType(node) === Node.TEXT_NODE;

/** What follows from an element's name, worked out once for each name. */
interface ElementTraits {
  name: string;
  block: number;
  host: 'custom' | 'possible' | undefined;
  /** It has more to it than its children, or may begin another namespace. */
  isSpecial: boolean;
}

const kinds = new Map<string, ElementTraits>();

function kindOf(name: string): ElementTraits {
  let kind = kinds.get(name);
  if (!kind) {
    const host = name.includes('-') ? 'custom' : POSSIBLE_HOSTS.has(name) ? 'possible' : undefined;
    kinds.set(
      name,
      (kind = {
        name,
        block: BLOCK_NAMES.has(name) ? Flag.block : 0,
        host,
        isSpecial: SPECIAL_NAMES.has(name),
      }),
    );
  }
  return kind;
}

function shadowRootOf(element: Element, { host }: ElementTraits, first: Node | null): ShadowRoot | null {
  if (!host) return null;
  // Asking for a closed root costs more than all else, so only likely hosts are asked.
  if (host === 'possible' && first) return dom.openShadowRoot(element);
  return dom.anyShadowRoot(element);
}

function controlValue(control: Control): string {
  if ('selectedOptions' in control)
    return Array.from(control.selectedOptions, (option) => normalise(option.textContent)).join(', ');
  if (control.type === 'checkbox' || control.type === 'radio')
    return String((control as HTMLInputElement).checked);
  return withoutCardNumbers(control.value);
}

function dropAttributes(entry: SnapshotElement, test: (name: string, value: string) => boolean): void {
  for (let at = entry.length - 2; at >= 3; at -= 2)
    if (test(entry[at] as string, entry[at + 1] as string)) entry.splice(at, 2);
}

export class Walk {
  readonly snapshot: Snapshot = new SnapshotWriter('html', location.href).snapshot;
  readonly remoteFrames: RemoteFrame[] = [];
  /** The documents and shadow roots that were entered. */
  readonly roots: Root[] = [document];
  /** The live node at each position. */
  readonly live: Node[] = [];
  readonly #nodes = this.snapshot.nodes;
  readonly #secrets = new Set<string>();
  readonly #sight = new VisibilityTracker();
  readonly #gaps = new WordGaps();
  readonly #typography = new Typography(this.#nodes);

  /** An element that `isOmitted` leaves only an empty, hidden one in its place. */
  constructor(
    root: Element = dom.rootElement(document),
    private readonly isOmitted?: (element: Element) => boolean,
  ) {
    this.#element(root, 0, 1);
    checkLimit('documentNodes', this.#nodes.length);
    if (this.#secrets.size) this.#dropCopiesOfSecrets();
  }

  #node(node: Node, above: number, level: number): void {
    const type = dom.nodeType(node);
    if (type === Node.ELEMENT_NODE) return this.#element(node as Element, above, level);
    if (type !== Node.TEXT_NODE && type !== Node.CDATA_SECTION_NODE) return;
    const text = (node as Text).data;
    if (!text) return;
    const hasWords = !isLayout(text);
    if (!hasWords || this.#sight.isShown()) this.#gaps.shownText(text);
    this.#nodes.push(above & TYPED ? withoutCardNumbers(text) : text);
    this.live.push(node);
    if (hasWords) this.#typography.text(text);
  }

  #children(first: Node | null, above: number, level: number): void {
    for (let child = first; child; child = dom.nextSibling(child)) this.#node(child, above, level + 1);
  }

  #element(element: Element, above: number, level: number): void {
    if (level > LIMITS.documentLevels) throw overLimit('documentLevels');
    if (this.#nodes.length > LIMITS.documentNodes) throw overLimit('documentNodes');
    const kind = kindOf(dom.localName(element));
    if (this.isOmitted?.(element)) return this.#omit(element, kind);
    const { name } = kind;
    let flags = above & (TYPED | UNDRAWN);
    if (above & FOREIGN || (kind.isSpecial && (name === 'svg' || name === 'math')))
      flags |= NAMESPACE_FLAGS.get(dom.namespaceOf(element)) ?? 0;
    const keys = dom.attributeNames(element);
    // Made at its full length, since a list that grows is copied.
    const entry = Array<string | number>(3 + 2 * keys.length) as SnapshotElement;
    entry[0] = name;
    entry[1] = kind.block | (flags & FOREIGN);
    let first = dom.firstChild(element);
    for (let index = 0; index < keys.length; index++) {
      const key = (entry[3 + 2 * index] = keys[index]!);
      const value = (entry[4 + 2 * index] = dom.attribute(element, key) ?? '');
      if (key === 'hidden' && value === 'until-found') flags |= UNDRAWN;
      if (key !== 'contenteditable') continue;
      flags |= TYPED;
      if (isDrawnAsDots(element)) first = null;
    }
    const position = this.#nodes.push(entry) - 1;
    this.live.push(element);
    this.#sight.enter(element, (flags & UNDRAWN) !== 0);
    this.#gaps.edge(element, entry, this.#sight);
    const added = this.#content(element, kind, entry, first, flags, level);
    this.#gaps.edge(element, entry, this.#sight);
    entry[1] |= added | this.#typography.flagsOf(element, position) | (this.#sight.leave() ? Flag.hidden : 0);
    entry[2] = this.#nodes.length;
  }

  #omit(element: Element, { name }: ElementTraits): void {
    this.#nodes.push([name, Flag.hidden, this.#nodes.length + 1]);
    this.live.push(element);
    this.snapshot.omittedRows = (this.snapshot.omittedRows ?? 0) + 1;
  }

  /** Walks what the element shows, and returns any flags that this adds. */
  #content(
    element: Element,
    kind: ElementTraits,
    entry: SnapshotElement,
    first: Node | null,
    flags: number,
    level: number,
  ): number {
    const { name } = kind;
    // Names from the DOM are compared letter by letter, which most elements are spared.
    switch (kind.isSpecial && name) {
      case 'input':
      case 'select':
      case 'textarea':
        if (!dom.isHtml(element)) break;
        if (this.#control(element as Control, entry))
          this.#children(first, name === 'select' ? UNDRAWN : flags | TYPED, level);
        return 0;
      case 'iframe':
      case 'frame':
        if (!dom.isHtml(element)) break;
        return this.#frame(element as HTMLIFrameElement, level);
      case 'canvas':
        // A grid that paints its cells keeps a table of them for screen readers.
        if (first && element.querySelector('table, [role=grid]') && this.#sight.isShown())
          this.#sight.showAllBelow();
        break;
      case 'slot': {
        const assigned = (element as Partial<HTMLSlotElement>).assignedNodes?.() ?? [];
        for (const node of assigned) this.#node(node, flags, level + 1);
        if (assigned.length) return 0;
        break;
      }
      case 'details':
        if ((element as HTMLDetailsElement).open) break;
        for (let child = first; child; child = dom.nextSibling(child)) {
          const shown = !isText(child) && child.nodeName === 'SUMMARY';
          this.#node(child, shown ? flags : flags | UNDRAWN, level + 1);
        }
        return 0;
    }
    const shadow = shadowRootOf(element, kind, first);
    if (shadow) this.roots.push(shadow);
    this.#children(shadow ? shadow.firstChild : first, flags, level);
    return shadow ? Flag.shadowHost : 0;
  }

  /** Notes the value of the control that was just added. Returns false for a secret, which leaves none. */
  #control(control: Control, entry: SnapshotElement): boolean {
    if (isSecret(control)) {
      const secret = control.value;
      if (secret.length >= SHORTEST_COPY) this.#secrets.add(secret);
      // Frameworks copy what is typed into `value` and into attributes of their own.
      const holdsSecret = (name: string, value: string): boolean =>
        !!secret && value.includes(secret) && !/^(type|name|id|class|autocomplete)$/.test(name);
      dropAttributes(entry, (name, value) => name === 'value' || holdsSecret(name, value));
      return false;
    }
    for (let at = 4; at < entry.length; at += 2) entry[at] = withoutCardNumbers(entry[at] as string);
    this.snapshot.values.push([this.#nodes.length - 1, controlValue(control)]);
    return true;
  }

  /** Some "show password" switches lay a second, plain field over the first. */
  #dropCopiesOfSecrets(): void {
    this.snapshot.values = this.snapshot.values.filter(([position, value]) => {
      if (!this.#secrets.has(value)) return true;
      dropAttributes(this.#nodes[position] as SnapshotElement, (_, each) => each === value);
      return false;
    });
  }

  #frame(frame: HTMLIFrameElement, level: number): number {
    const position = this.#nodes.length - 1;
    const inner = frame.contentDocument;
    const read = !!inner && showsItsPage(frame, inner);
    this.snapshot.frames.push({ position, url: read ? dom.addressOfDocument(inner) : frame.src, read });
    if (!inner && frame.contentWindow)
      this.remoteFrames.push({ position, address: framePath(frame.contentWindow), url: frame.src });
    if (!read) return 0;
    this.roots.push(inner);
    this.#element(dom.rootElement(inner), this.#sight.isShown() ? 0 : UNDRAWN, level + 1);
    return Flag.frame;
  }
}
