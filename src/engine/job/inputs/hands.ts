// Uses a level's control in a tab, as a person would.
import type { Action } from '../../run/actions.ts';
import type { Level } from '../../run/for-each.ts';
import { isClickable } from '../../signs/controls.ts';
import { attributeOf, type Tree } from '../../tree/tree.ts';
import { normalise } from '../../tree/spaces.ts';
import { textContent } from '../../tree/tree.ts';
import type { Setback } from '../requests/retry.ts';
import { listPosition, WAIT_MS, type PageDriver } from '../tab/page-driver.ts';
import { isView, type View } from '../tab/view.ts';
import {
  elementsIn,
  isOnPage,
  menuOf,
  shownLabel,
  valueOf,
  type Choice,
  type Menu,
  type PageLevel,
} from './choices.ts';
import { missing } from './proof.ts';

/** How often an element may be replaced between finding and clicking it. */
const MAX_MISSES = 5;

export const treeOf = ({ source }: View): Tree => source!.page.tree;

/** A step finds an option by its value first, and by its text only then. */
function wordsFor({ element }: Choice, { choices }: Menu): string {
  const text = normalise(textContent(element));
  const isMistakable = choices.some(
    (other) =>
      other.element !== element &&
      [valueOf(other.element), normalise(textContent(other.element))].includes(text),
  );
  return isMistakable || !text ? valueOf(element) : text;
}

/** The selector may name the list item around the link. */
function clickTarget(tree: Tree, { element }: Choice): number {
  const inner =
    isClickable(element) || attributeOf(element, 'role') ? [] : elementsIn(tree, element).filter(isClickable);
  return (inner.length === 1 ? inner[0]! : element).index;
}

export class Hands {
  /** The level whose menu was opened, and has had no option chosen since. */
  #opened: Level | undefined;

  constructor(private readonly driver: PageDriver) {}

  menuIn(view: View, level: PageLevel): Menu | undefined {
    return menuOf(treeOf(view), level, this.#opened === level);
  }

  /** The view with the level's options on show, if they come. `label` is one to wait for. */
  async reveal(from: View, level: PageLevel, label?: string): Promise<View | Setback> {
    const { driver } = this;
    const lacks = (view: View): boolean =>
      !this.menuIn(view, level)?.choices.some((each) =>
        label === undefined ? !each.isPlaceholder : each.label === label,
      );
    let view = await driver.waitWhile(from, (each) => (this.menuIn(each, level) ? 0 : WAIT_MS.possibleRows));
    const menu = isView(view) ? this.menuIn(view, level) : undefined;
    if (!menu) return view;
    if (!menu.choices.length && menu.control!.name !== 'select') {
      view = await this.#act([{ type: 'click', selector: level.selector }]);
      this.#opened = level;
    }
    // An inner menu may be filled a while after the outer choice.
    return driver.waitWhile(view, (each) => (lacks(each) ? WAIT_MS.possibleRows : 0));
  }

  async choose(from: View, level: Level, label: string): Promise<View | Setback> {
    if (level.type === 'view')
      return this.#act(level.views.find((view) => view.label === label)!.actions ?? [], from);
    if (level.type === 'address') return from;
    const submit: Action[] = level.submit ? [{ type: 'click', selector: level.submit }] : [];
    if (!isOnPage(level))
      return this.#act([
        { type: 'type', selector: level.selector!, text: label, enter: !level.submit },
        ...submit,
      ]);
    let view: View | Setback = from;
    for (let misses = 0; misses < MAX_MISSES; misses++) {
      view = await this.reveal(view, level, label);
      if (!isView(view)) return view;
      const menu = this.menuIn(view, level);
      const choice = menu?.choices.find((each) => each.label === label);
      if (!menu || !choice) return missing(level, `"${menu ? label : level.selector}"`);
      if (choice.isText) return view;
      if (menu.control?.name === 'select') {
        const value = wordsFor(choice, menu);
        const isAtHand = choice.isChosen && menu.choices.filter((each) => each.isChosen).length === 1;
        return this.#act(
          [...(isAtHand ? [] : [{ type: 'select', selector: level.selector, value } as const]), ...submit],
          view,
        );
      }
      view = await this.#click(view, clickTarget(treeOf(view), choice));
      if (!isView(view)) return view;
      if (view.tab!.outcome === 'missed') continue;
      // A menu that opens under the pointer may pass over the first release.
      const again = this.#opened === level && !misses ? this.menuIn(view, level) : undefined;
      if (again?.choices.length && shownLabel(treeOf(view), level) !== label) continue;
      this.#opened = undefined;
      return this.#act(submit, view);
    }
    throw new Error('The page keeps replacing its menu.');
  }

  async #click(from: View, target: number): Promise<View | Setback> {
    const { driver } = this;
    const view = await driver.judge(await driver.step({ type: 'click', target, list: listPosition(from) }));
    // A click answers as soon as anything in the list is redrawn, which may be before the new rows have come.
    return isView(view) && view.tab!.state === 'drawn'
      ? driver.judge(await driver.step({ type: 'wait', ms: 0 }))
      : view;
  }

  async #act(actions: Action[], from?: View): Promise<View | Setback> {
    const { driver } = this;
    return from && !actions.length
      ? from
      : driver.judge(await driver.step({ type: 'act', actions, doneIfShown: [] }));
  }
}
