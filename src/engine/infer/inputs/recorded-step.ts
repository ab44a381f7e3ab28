// What one of the user's steps in a recording was: its action, and what it means for the list.
import { TRIAL } from '../../plan/extract.ts';
import { Unresolved } from '../../refusal.ts';
import type { Action } from '../../run/actions.ts';
import type { PageResult } from '../../run/crawl-plan.ts';
import type { Definition } from '../../run/definition.ts';
import { readPage } from '../../run/read-page.ts';
import { runPlanOf } from '../../run/run-plan.ts';
import { pathOf } from '../../tree/path.ts';
import { attributeOf, closest, contains, type ElementNode, type Tree, textContent } from '../../tree/tree.ts';
import { pageIndexOf } from '../page-index/page-index.ts';
import { commonAncestor, countIn } from '../page-index/relations.ts';
import { stepAt } from '../pick/pick-control.ts';
import { controlSelector, isControl } from '../selectors/control.ts';
import { labelOf } from './labels.ts';
import { normalise } from '../../tree/spaces.ts';

export interface RecordedStep {
  /** A click carries its control's words as `$comment`. */
  action: Action & { $comment?: string };
  /** Equal for steps of which a later one undoes an earlier: the options of a menu, or the tabs of a bar. */
  group?: string;
  /** It turned a page or brought more rows, which a replay leaves to the list's paging. */
  paging?: 'next' | 'more';
  /** It asks for a list, even if that has the same rows as the last one today. */
  showsList?: boolean;
  /** For a menu: the option that its page came with. */
  initial?: string;
}

/** A page number is below this, and a year is not. */
const MAX_PAGE = 1000;

function pagingBy(
  tree: Tree,
  control: ElementNode,
  rows: readonly ElementNode[],
  { signs, target }: PageResult,
) {
  const { next, more, previous, first } = signs?.pager ?? {};
  const isAt = (position = -1): boolean => {
    const node = tree.nodes[position];
    return !!node && (contains(node, control) || contains(control, node));
  };
  if (isAt(more?.position)) return 'more';
  const steps = [next, previous, first].flatMap((each) => each?.position ?? []);
  if (isAt(target) || steps.some(isAt)) return 'next';
  const text = pageIndexOf(tree).text(control);
  if (!steps.length || !/^\d+$/.test(text) || Number(text) >= MAX_PAGE) return undefined;
  return countIn(commonAncestor([control, tree.nodes[steps[0]!] as ElementNode]), rows) ? undefined : 'next';
}

function groupOf(tree: Tree, control: ElementNode, action: Action): string | undefined {
  if (action.type !== 'click') return action.selector;
  const isToggle = (element: ElementNode): boolean =>
    /checkbox|switch/.test(`${attributeOf(element, 'type')} ${attributeOf(element, 'role')}`);
  if (isToggle(control) || control.name === 'label') return undefined;
  const alike = pageIndexOf(tree).tagged(control.name);
  return pathOf(tree, closest(control, (each) => countIn(each, alike) > 1) ?? control);
}

function showsList(control: ElementNode): boolean {
  const isInForm = !!closest(control, ({ name }) => name === 'form');
  const type = attributeOf(control, 'type') ?? (control.name === 'button' ? 'submit' : '');
  return attributeOf(control, 'role') === 'tab' || (isInForm ? type === 'submit' : control.name === 'select');
}

function initialOption(tree: Tree, menu: ElementNode): string | undefined {
  const options = pageIndexOf(tree)
    .tagged('option')
    .filter((each) => contains(menu, each));
  const option = options.find((each) => attributeOf(each, 'selected') !== undefined) ?? options[0];
  return option && normalise(textContent(option));
}

/** `tree` is the page as it was when the user pressed the control at `position`, or had filled it in. */
export function recordedStep(
  definition: Definition,
  tree: Tree,
  position: number,
  enter = false,
): RecordedStep {
  const node = tree.nodes[position]!;
  const control = closest(node, isControl) ?? closest(node, () => true)!;
  const picked = stepAt(tree, position);
  // Emptying a search box is a step too.
  const action: RecordedStep['action'] =
    picked instanceof Unresolved
      ? { type: 'type', selector: controlSelector(tree, position), text: '' }
      : picked;
  if (action.type === 'type' && enter) action.enter = true;
  const label = control.name === 'input' && action.type === 'click' && labelOf(pageIndexOf(tree), control);
  if (label) action.$comment = label;
  const plan = runPlanOf(definition, 'recording');
  const { result, page } = readPage(plan, plan.start, tree, TRIAL);
  return {
    action,
    group: groupOf(tree, control, action),
    paging: action.type === 'click' ? pagingBy(tree, control, page.rows, result) : undefined,
    showsList: enter || showsList(control),
    initial: initialOption(tree, control),
  };
}
