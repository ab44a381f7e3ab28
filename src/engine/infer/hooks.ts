/** A hook is one thing that a selector can hold an element by. Its cost says how soon it is likely to break. */
import type { ElementNode } from '../tree/tree.ts';
import { describesLook, describesState, wordsOf, writtenPart } from './class-names.ts';

/** The whole policy for selectors: the cheapest one that finds the right elements is written. */
export const COST = {
  /** Put there for programs, and kept through redesigns. */
  testId: 1,
  itemprop: 1,
  id: 2,
  className: 3,
  /** The words beside a value change less often than its markup, but are translated. */
  label: 4,
  /** The written part of a generated class, as in `Card_title__x7Yz1`. */
  classStem: 4,
  attribute: 5,
  /** A tag that says what its content is. */
  tellingTag: 6,
  tag: 10,
  look: 13,
  /** Holds of these elements today, and would silently leave some out later. */
  state: 16,
  /** Added for a plain tag among other values: a neighbour could come to have that tag. */
  loose: 12,
  /** Gone with the next build, but then it finds nothing, which is noticed. */
  generated: 24,
  /** The first of several matches: a position too, but among elements of the right kind. */
  firstMatch: 30,
  /** After a change it finds a neighbour, which is not noticed. */
  position: 60,
  /** For each further step, so that short selectors win. */
  step: 1,
  /** `>` breaks when a wrapper is added. */
  child: 3,
  /** `:has()`, `:not()` and `:contains()`. */
  filter: 4,
} as const;

export interface Hook {
  css: string;
  /** The same test as an XPath predicate. */
  xpath: string;
  cost: number;
  /** The author's name for the element, or empty where the hook says nothing of the content. */
  name: string;
  isTag: boolean;
  /** Every element that has the hook, in document order. */
  elements: ElementNode[];
}

const TELLING_TAG =
  /^(h[1-6]|a|img|time|address|article|main|nav|table|cite|del|s|ins|code|figcaption|blockquote|dt|dd)$/;
const TEST_ID =
  /^data-(test|testid|test-id|test-selector|qa|qa-id|cy|e2e|automation|automation-id|at|hook|component|component-type)$/;
const NAMING_ATTRIBUTE =
  /^(role|rel|name|slot|headers|property|data-(label|title|th|field|col|column|type|kind|role|layout|name|stat))$/;
// Their values differ from row to row, but only rows have them.
const IDENTITY_ATTRIBUTE = /^data-([a-z]+-?)?(id|key|sku|asin)$/;

export function cssString(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&').replace(/[\n\r\f]/g, (each) => `\\${each.charCodeAt(0).toString(16)} `)}"`;
}

export function cssName(name: string): string {
  return name.replace(/[^\w\u0080-\uffff-]/g, '\\$&').replace(/^(-?)(\d)/, '$1\\3$2 ');
}

export function xpathString(text: string): string {
  if (!text.includes("'")) return `'${text}'`;
  return text.includes('"') ? `concat('${text.replaceAll("'", `', "'", '`)}')` : `"${text}"`;
}

const NONE: readonly Hook[] = [];

/** Makes each hook once for a tree, so that hooks compare by identity. */
export class HookIndex {
  readonly #byCss = new Map<string, Hook>();
  readonly #known = new Map<string, Map<string, readonly Hook[]>>();
  readonly #byClass = new Map<string, readonly Hook[]>();
  readonly #tags = new Map<string, Hook>();

  all(): Iterable<Hook> {
    return this.#byCss.values();
  }

  tag(name: string): Hook {
    let hook = this.#tags.get(name);
    if (!hook) {
      const cost = TELLING_TAG.test(name) ? COST.tellingTag : COST.tag;
      const xpath = /^[a-z][a-z\d-]*$/.test(name) ? `self::${name}` : `name()=${xpathString(name)}`;
      const custom = name.includes('-');
      hook = this.#hook(cssName(name), xpath, custom ? COST.className : cost, custom ? name : '');
      hook.isTag = true;
      this.#tags.set(name, hook);
    }
    return hook;
  }

  /** Registers the element, and gives its hooks with the cheapest first. */
  add(element: ElementNode): Hook[] {
    const hooks = [this.tag(element.name)];
    const { attributes } = element;
    for (let index = 0; index < attributes.length; index += 2) {
      for (const hook of this.#ofAttribute(attributes[index]!, attributes[index + 1]!)) {
        let at = hooks.length;
        for (; at > 0 && hooks[at - 1]!.cost > hook.cost; at--) hooks[at] = hooks[at - 1]!;
        hooks[at] = hook;
      }
    }
    for (const hook of hooks) hook.elements.push(element);
    return hooks;
  }

  #hook(css: string, xpath: string, cost: number, name: string): Hook {
    let hook = this.#byCss.get(css);
    if (!hook) this.#byCss.set(css, (hook = { css, xpath, cost, name, isTag: false, elements: [] }));
    return hook;
  }

  #ofAttribute(name: string, value: string): readonly Hook[] {
    let values = this.#known.get(name);
    if (!values) this.#known.set(name, (values = new Map()));
    let hooks = values.get('*') ?? (value.length > 500 ? NONE : values.get(`=${value}`));
    if (hooks) return hooks;
    if (name === 'class') {
      hooks = [...new Set(value.split(/[ \t\n\r\f]+/).flatMap((each) => this.#ofClass(each)))];
    } else if (/^(id|itemprop|itemtype)$/.test(name) || TEST_ID.test(name) || NAMING_ATTRIBUTE.test(name)) {
      hooks = this.#ofValue(name, value);
    } else {
      const identifies = IDENTITY_ATTRIBUTE.test(name);
      hooks = identifies ? [this.#hook(`[${name}]`, `@${name}`, COST.attribute + 2, '')] : NONE;
      values.set('*', hooks);
    }
    values.set(`=${value}`, hooks);
    return hooks;
  }

  #ofValue(name: string, value: string): readonly Hook[] {
    if (!value || value.length > 60) return NONE;
    let cost: number = COST.attribute;
    if (name === 'id') cost = COST.id;
    else if (name === 'itemprop' || name === 'itemtype') cost = COST.itemprop;
    else if (TEST_ID.test(name)) cost = COST.testId;
    else if (name === 'rel' && /^no|external/.test(value)) return NONE;
    const numbered = /^([a-z][a-z_-]{2,}?[-_]?)\d[\w-]*$/i.exec(value)?.[1];
    if (numbered && cost <= COST.id) {
      const css = `[${name}^=${cssString(numbered)}]`;
      return [this.#hook(css, `starts-with(@${name}, '${numbered}')`, COST.attribute + 2, '')];
    }
    if (name !== 'itemtype' && (/\d\d|^:/.test(value) || writtenPart(value) !== value)) return NONE;
    const css = name === 'id' ? `#${cssName(value)}` : `[${name}=${cssString(value)}]`;
    const says = /^(role|rel)$/.test(name) ? '' : value.replace(/^https?:.*\//, '');
    return [this.#hook(css, `@${name}=${xpathString(value)}`, cost, says)];
  }

  #ofClass(name: string): readonly Hook[] {
    let hooks = this.#byClass.get(name);
    if (!hooks)
      this.#byClass.set(name, (hooks = !name || /[-_]\d{4,}$/.test(name) ? NONE : [this.#classHook(name)]));
    return hooks;
  }

  #classHook(name: string): Hook {
    const looks = describesLook(name);
    const written = looks ? name : writtenPart(name);
    if (written && written !== name) {
      const css = `[class*=${cssString(written)}]`;
      return this.#hook(css, `contains(@class, ${xpathString(written)})`, COST.classStem, written);
    }
    let cost = written ? COST.className + wordsOf(name).length / 100 : COST.generated;
    if (looks) cost = COST.look;
    else if (written && describesState(name)) cost = COST.state;
    const xpath = `contains(concat(' ', normalize-space(@class), ' '), ${xpathString(` ${name} `)})`;
    return this.#hook(`.${cssName(name)}`, xpath, cost, looks ? '' : written);
  }
}
