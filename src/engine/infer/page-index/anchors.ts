/** An anchor is one thing that a selector can hold an element by. Its cost says how soon it is likely to break. */
import type { ElementNode } from '../../tree/tree.ts';
import { describesLook, describesState, writtenPart } from './class-names.ts';
import { COST } from '../weights.ts';

export interface Anchor {
  css: string;
  /** The same test as an XPath predicate. */
  xpath: string;
  cost: number;
  /** The author's name for the element, or empty where the anchor says nothing of the content. */
  name: string;
  isTag: boolean;
  /** Its own among the anchors of a tree. */
  number: number;
  /** Every element that has the anchor, in document order. */
  elements: ElementNode[];
}

const TELLING_TAG =
  /^(h[1-6]|img|time|address|article|main|nav|table|cite|del|s|ins|code|figcaption|blockquote|dt|dd)$/;
const TEST_ID =
  /^data-(test|testid|test-id|test-selector|qa|qa-id|cy|e2e|automation|automation-id|at|anchor|component|component-type)$/;
const NAMING_ATTRIBUTE =
  /^(role|rel|name|slot|headers|property|data-(label|title|th|field|col|column|type|kind|role|layout|name|stat))$/;
// Their values differ from row to row, but only rows have them.
const IDENTITY_ATTRIBUTE = /^data-([a-z]+-?)?(id|key|sku)$/;

export function cssString(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&').replace(/[\n\r\f]/g, (each) => `\\${each.charCodeAt(0).toString(16)} `)}"`;
}

function cssName(name: string): string {
  if (/^[a-z_][\w-]*$/i.test(name)) return name;
  return name.replace(/[^\w\u0080-\uffff-]/g, '\\$&').replace(/^(-?)(\d)/, '$1\\3$2 ');
}

export function xpathString(text: string): string {
  if (!text.includes("'")) return `'${text}'`;
  return text.includes('"') ? `concat('${text.replaceAll("'", `', "'", '`)}')` : `"${text}"`;
}

interface HookSet {
  anchors: readonly Anchor[];
  /** The sets that the anchors of one more attribute make of this one. */
  larger?: Map<readonly Anchor[], HookSet>;
}

const NONE: readonly Anchor[] = [];

/** Makes each anchor once for a tree, so that anchors compare by identity. */
export class AnchorIndex {
  readonly #byCss = new Map<string, Anchor>();
  readonly #known = new Map<string, readonly Anchor[] | Map<string, readonly Anchor[]>>();
  readonly #byTag = new Map<string, HookSet>();
  readonly #byClass = new Map<string, Anchor>();
  readonly #tags = new Map<string, Anchor>();

  all(): Iterable<Anchor> {
    return this.#byCss.values();
  }

  tag(name: string): Anchor {
    let anchor = this.#tags.get(name);
    if (!anchor) {
      const cost = TELLING_TAG.test(name) ? COST.tellingTag : COST.tag;
      const xpath = /^[a-z][a-z\d-]*$/.test(name) ? `self::${name}` : `name()=${xpathString(name)}`;
      const custom = name.includes('-');
      anchor = this.#anchor(cssName(name), xpath, custom ? COST.className : cost, custom ? name : '');
      anchor.isTag = true;
      this.#tags.set(name, anchor);
    }
    return anchor;
  }

  /** Registers the element, and gives its anchors with the cheapest first. Like elements share one list. */
  add(element: ElementNode): readonly Anchor[] {
    let set = this.#byTag.get(element.name);
    if (!set) this.#byTag.set(element.name, (set = { anchors: [this.tag(element.name)] }));
    const { attributes } = element;
    for (let index = 0; index < attributes.length; index += 2) {
      const more = this.#ofAttribute(attributes[index]!, attributes[index + 1]!);
      if (!more.length) continue;
      const larger: Map<readonly Anchor[], HookSet> = (set.larger ??= new Map());
      if (!larger.has(more))
        larger.set(more, { anchors: [...set.anchors, ...more].sort((a, b) => a.cost - b.cost) });
      set = larger.get(more)!;
    }
    for (const anchor of set.anchors) anchor.elements.push(element);
    return set.anchors;
  }

  #anchor(css: string, xpath: string, cost: number, name: string): Anchor {
    let anchor = this.#byCss.get(css);
    if (!anchor)
      this.#byCss.set(
        css,
        (anchor = { css, xpath, cost, name, isTag: false, number: this.#byCss.size, elements: [] }),
      );
    return anchor;
  }

  #ofAttribute(name: string, value: string): readonly Anchor[] {
    let known = this.#known.get(name);
    if (!known) {
      const byValue =
        /^(class|id|itemprop|itemtype)$/.test(name) || TEST_ID.test(name) || NAMING_ATTRIBUTE.test(name);
      known = byValue
        ? new Map()
        : IDENTITY_ATTRIBUTE.test(name)
          ? [this.#anchor(`[${name}]`, `@${name}`, COST.attribute + 2, '')]
          : NONE;
      this.#known.set(name, known);
    }
    if (!(known instanceof Map)) return known;
    let anchors = known.get(value);
    if (!anchors)
      known.set(value, (anchors = name === 'class' ? this.#ofClasses(value) : this.#ofValue(name, value)));
    return anchors;
  }

  #ofValue(name: string, value: string): readonly Anchor[] {
    if (!value || value.length > 60) return NONE;
    let cost: number = COST.attribute;
    if (name === 'id') cost = COST.id;
    else if (name === 'itemprop' || name === 'itemtype') cost = COST.itemprop;
    else if (TEST_ID.test(name)) cost = COST.testId;
    else if (name === 'rel' && /^no|external/.test(value)) return NONE;
    const numbered = /^([a-z][a-z_-]{2,}?[-_]?)\d[\w-]*$/i.exec(value)?.[1];
    if (numbered && cost <= COST.id) {
      const css = `[${name}^=${cssString(numbered)}]`;
      return [this.#anchor(css, `starts-with(@${name}, '${numbered}')`, COST.attribute + 2, '')];
    }
    if (name !== 'itemtype' && (/\d\d|^:/.test(value) || writtenPart(value) !== value)) return NONE;
    const css = name === 'id' ? `#${cssName(value)}` : `[${name}=${cssString(value)}]`;
    const says = /^(role|rel)$/.test(name) ? '' : value.replace(/^https?:.*\//, '');
    return [this.#anchor(css, `@${name}=${xpathString(value)}`, cost, says)];
  }

  #ofClasses(value: string): readonly Anchor[] {
    const anchors: Anchor[] = [];
    for (const name of value.match(/[^ \t\n\r\f]+/g) ?? []) {
      let anchor = this.#byClass.get(name);
      // Such as `post-4711`, which only one element will ever have.
      if (!anchor && !/[-_]\d{4,}$/.test(name)) this.#byClass.set(name, (anchor = this.#classAnchor(name)));
      if (anchor && !anchors.includes(anchor)) anchors.push(anchor);
    }
    return anchors;
  }

  #classAnchor(name: string): Anchor {
    const looks = describesLook(name);
    const written = looks ? name : writtenPart(name);
    if (written && written !== name) {
      const css = `[class*=${cssString(written)}]`;
      return this.#anchor(css, `contains(@class, ${xpathString(written)})`, COST.classStem, written);
    }
    let cost = written ? COST.className + name.length / 1000 : COST.generated;
    if (looks) cost = COST.look;
    else if (written && describesState(name)) cost = COST.state;
    const xpath = `contains(concat(' ', normalize-space(@class), ' '), ${xpathString(` ${name} `)})`;
    return this.#anchor(`.${cssName(name)}`, xpath, cost, looks ? '' : written);
  }
}
