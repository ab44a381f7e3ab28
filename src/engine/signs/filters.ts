// What the controls around a list are set to. A filter that was posted leaves no trace in the address, so these are
// all that tells one year's rows from another's.
import { sha256 } from '../hash.ts';
import { normalise } from '../tree/spaces.ts';
import {
  attributeOf,
  closest,
  isElement,
  isHidden,
  textContent,
  type ElementNode,
  type Tree,
} from '../tree/tree.ts';
import { findPageSize } from './pager/page-size.ts';

/** By the control's name. Text that was typed is kept as a digest, unless it is a date. */
export type Filters = Record<string, string>;

const MOST_FILTERS = 40;
const LONGEST = 80;
export const TYPED = 'typed:';
const DATE = /^\d{1,4}[-/.]\d{1,2}([-/.]\d{1,4})?$/;
const TYPED_INPUTS = /^(text|search|number|date|month)$/;
const MONEY = /[$€£¥]\s?-?[\d.,]+|-?\d[\d.,]*[.,]\d\d\b/g;

const textOf = (element: ElementNode): string => normalise(textContent(element));
const withoutNumbers = (label: string): string => normalise(label.replace(/[-($€£¥]*\d[\d.,]*\)?/g, ''));

/** "Open (12)" and "Savings $1,200.00" will show other numbers next week. Those that tell the choices apart stay. */
function stableLabel(label: string, choices: readonly string[]): string {
  const words = withoutNumbers(label);
  const isUnique =
    /\p{L}/u.test(words) && choices.filter((each) => withoutNumbers(each) === words).length === 1;
  return isUnique && label.search(/\d/) > 0 && !/\b(19|20)\d\d\b/.test(label)
    ? words
    : normalise(label.replace(MONEY, ''));
}

function labelsIn(
  { nodes }: Tree,
  group: ElementNode,
  isChoice: (element: ElementNode) => boolean,
): string[] {
  return nodes.slice(group.index, group.end).filter(isElement).filter(isChoice).map(textOf);
}

const nameOf = (control: ElementNode): string | undefined =>
  attributeOf(control, 'name') || attributeOf(control, 'aria-label') || attributeOf(control, 'id');

/** Undefined for a control that chooses nothing. */
function settingOf(tree: Tree, control: ElementNode, isAbove: boolean): [string, string] | undefined {
  const value = tree.values.get(control.index);
  const role = attributeOf(control, 'role');
  const name = nameOf(control);
  // A library that draws its own menu hides the real one.
  if (control.name === 'select' && value !== undefined) {
    const options = labelsIn(tree, control, (each) => each.name === 'option');
    return [name ?? 'menu', stableLabel(value, options)];
  }
  if (!isAbove) return undefined;
  if (control.name === 'input' && value !== undefined) {
    const type = attributeOf(control, 'type')?.toLowerCase() ?? 'text';
    const own = attributeOf(control, 'value') ?? 'on';
    if (type === 'radio') return name && value === 'true' ? [name, own] : undefined;
    if (type === 'checkbox')
      return name && !closest(control, (each) => each.name === 'th') ? [`${name} ${own}`, value] : undefined;
    if (!TYPED_INPUTS.test(type) || isHidden(control)) return undefined;
    const typed = value.trim();
    return [name ?? 'search', !typed || DATE.test(typed) ? typed : TYPED + sha256(typed).slice(0, 8)];
  }
  if (isHidden(control)) return undefined;
  if (role === 'combobox') return [attributeOf(control, 'aria-label') ?? 'menu', textOf(control)];
  if (role !== 'tab' || attributeOf(control, 'aria-selected') !== 'true') return undefined;
  const bar =
    closest(control, (each) => attributeOf(each, 'role') === 'tablist') ?? control.parent ?? control;
  const tabs = labelsIn(tree, bar, (each) => attributeOf(each, 'role') === 'tab');
  return [attributeOf(bar, 'aria-label') ?? 'tab', stableLabel(textOf(control), tabs)];
}

/** Undefined where the page has no such control. */
export function findFilters(
  tree: Tree,
  rows: readonly ElementNode[],
  except?: ReadonlySet<ElementNode>,
): Filters | undefined {
  const { nodes } = tree;
  const [start, end] = [rows[0]?.index ?? nodes.length, rows.at(-1)?.end ?? nodes.length];
  const pageSize = findPageSize(tree, [])?.position;
  const filters = new Map<string, string>();
  for (let index = 0; index < nodes.length && filters.size < MOST_FILTERS; index++) {
    if (index === start) index = Math.max(end, start);
    const node = nodes[index];
    const setting =
      node &&
      isElement(node) &&
      index !== pageSize &&
      !except?.has(node) &&
      settingOf(tree, node, index < start);
    if (!setting) continue;
    const [name, value] = setting.map((text) => text.slice(0, LONGEST)) as typeof setting;
    let unique = name;
    for (let copy = 2; filters.has(unique); copy++) unique = `${name} ${copy}`;
    filters.set(unique, value);
  }
  return filters.size ? Object.fromEntries(filters) : undefined;
}
