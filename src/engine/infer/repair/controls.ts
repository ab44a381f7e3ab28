// Repairs of what leads to the rows and proves them: the steps, the pager, the count and the selectors waited for.
import { compileDefinition } from '../../formats/compile.ts';
import type { FactpinDefinition } from '../../formats/factpin/schema.ts';
import { extract, TRIAL } from '../../plan/extract.ts';
import type { Action } from '../../run/actions.ts';
import { firstShown } from '../../select/css.ts';
import { fold } from '../../tables/lines.ts';
import { isElement, type ElementNode, type Tree } from '../../tree/tree.ts';
import { pageIndexOf } from '../page-index/page-index.ts';
import { findPaging, listSignsOf } from '../paging/paging.ts';
import { controlSelector, isControl } from '../selectors/control.ts';
import type { Repair, Repairs } from './repair.ts';

/** The page of the last good run, and the page as it is now. */
export interface PagePair {
  old: Tree;
  now: Tree;
}

const NAMING_ATTRIBUTES = ['aria-label', 'title', 'placeholder', 'name'];

/** What a person or a server knows a control by. A field's own text is only what it holds at the moment. */
function namesOf(tree: Tree, element: ElementNode): string[] {
  const pageIndex = pageIndexOf(tree);
  const isPressed = /^(submit|button)$/.test(pageIndex.read(element, 'type'));
  const words = /^(input|select|textarea)$/.test(element.name)
    ? isPressed && pageIndex.read(element, 'value')
    : pageIndex.text(element);
  return [words, ...NAMING_ATTRIBUTES.map((name) => pageIndex.read(element, name))].flatMap((each) =>
    each ? fold(each) : [],
  );
}

/** The one control that has a name of the lost one. A click is never moved to a control that says something else. */
function findControl({ old, now }: PagePair, selector: string, words?: string): string | undefined {
  const lost = firstShown(old, selector);
  const names = new Set([...(words ? [fold(words)] : []), ...(lost ? namesOf(old, lost) : [])]);
  const found = [...pageIndexOf(now).shown(now.root)].filter(
    (each) => isElement(each) && isControl(each) && namesOf(now, each).some((name) => names.has(name)),
  );
  return found.length === 1 ? controlSelector(now, found[0]!.index) : undefined;
}

const moved = (
  part: string,
  before: string | undefined,
  after: string | undefined,
  reason: string,
): Repair => ({
  part,
  before: { selector: before },
  after: { selector: after },
  reason,
});

/** `failure` is the message of the step that found no element. `now` is the page at which it stopped. */
export function repairStep(
  definition: FactpinDefinition,
  pages: PagePair,
  failure: string,
): Repairs | undefined {
  const actions: (Action & { $comment?: string })[] = definition.actions ?? [];
  const at = actions.findIndex(({ selector }) => selector && failure.includes(`"${selector}"`));
  const step = actions[at];
  const selector = step?.selector && findControl(pages, step.selector, step.$comment);
  if (!selector || selector === step.selector) return undefined;
  return {
    repairs: [moved(`Step ${at + 1}`, step.selector, selector, 'It is the only control with the same name.')],
    definition: { ...definition, actions: actions.with(at, { ...step, selector }) },
  };
}

const isLost = ({ old, now }: PagePair, selector: string): boolean =>
  !!firstShown(old, selector) && !firstShown(now, selector);

function newPaging(
  { paging }: FactpinDefinition,
  pages: PagePair,
  rows: ElementNode[],
): FactpinDefinition['paging'] {
  const signs = listSignsOf(pages.now, rows);
  const offered = findPaging(pages.now, rows, signs).paging;
  if (!paging || paging.type === 'none') return undefined;
  if (paging.type === 'parameter') {
    const next = signs.pager?.next?.url;
    return paging.name && next && !new URL(next).searchParams.has(paging.name) ? offered : undefined;
  }
  if (!paging.selector) return offered?.type === paging.type ? undefined : offered;
  if (!isLost(pages, paging.selector)) return undefined;
  const selector = offered ? undefined : findControl(pages, paging.selector);
  return selector ? { ...paging, selector } : offered;
}

function readsCount({ expectedCount }: FactpinDefinition, tree: Tree): boolean {
  const { record: _record, ...source } = expectedCount!;
  const body = { factpin: 1, fields: [{ id: 'count', ...source }] };
  return extract(compileDefinition(body), tree, TRIAL).facts.length > 0;
}

/** `rows` are those that the definition finds on the new page, and `rowSelector` is CSS for them, if there is one. */
export function repairControls(
  given: FactpinDefinition,
  pages: PagePair,
  rows: ElementNode[],
  rowSelector: string | undefined,
): Repairs {
  const definition = { ...given };
  const repairs: Repair[] = [];
  const paging = rows.length ? newPaging(given, pages, rows) : undefined;
  if (paging) {
    const [before, after] = [given.paging!, paging].map((each) =>
      'selector' in each ? each.selector : undefined,
    );
    repairs.push(moved('The pager', before, after, 'It stands beside the rows and leads on.'));
    definition.paging = paging;
  }
  const lacksCount = given.expectedCount && readsCount(given, pages.old) && !readsCount(given, pages.now);
  const signs = lacksCount && rows.length ? listSignsOf(pages.now, rows) : undefined;
  if (signs?.count) {
    // Without a lasting selector, each run finds the count by itself.
    const found = findPaging(pages.now, rows, signs).expectedCount;
    const { selector, record } = given.expectedCount!;
    definition.expectedCount = found && { ...found, ...(record && { record }) };
    const after = { selector: found?.selector };
    repairs.push({
      part: 'The count',
      before: { selector },
      after,
      reason: `The page says "${signs.count.wording}".`,
    });
  }
  // The page is ready when its rows are there, wherever they now are.
  if (given.ready && isLost(pages, given.ready)) {
    definition.ready = rowSelector;
    repairs.push(moved('What is waited for', given.ready, rowSelector, 'The values are there without it.'));
  }
  return { definition, repairs };
}
