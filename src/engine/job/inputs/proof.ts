// Whether a page shows the input that its rows will be labelled with.
import type { PageIssue, PageResult } from '../../run/crawl-plan.ts';
import {
  columnOf,
  isByAddress,
  MAX_INPUTS,
  tooManyInputs,
  wantedOf,
  type Level,
} from '../../run/for-each.ts';
import { compileCss } from '../../select/css.ts';
import { findFilters, type Filters } from '../../signs/filters.ts';
import { falseSigns, findNoRows } from '../../signs/no-rows.ts';
import { isHeading } from '../../signs/surroundings.ts';
import { visibleText } from '../../tree/mapped-text.ts';
import { attributeOf, isHidden } from '../../tree/tree.ts';
import type { Setback } from '../requests/retry.ts';
import { countOf, type JobContext, type Loaded, type View } from '../tab/view.ts';
import {
  elementsIn,
  isOnPage,
  labelsOf,
  menuOf,
  shownLabel,
  valueOf,
  type Menu,
  type PageLevel,
} from './choices.ts';

export const NO_ROWS: PageIssue = {
  code: 'no_rows',
  message:
    'Nothing was found, and the page does not say that there is nothing. Open it, and see what it shows.',
  retry: true,
};

/** Whether any level is chosen on the page, as against opened by its address. */
export const hasChoices = (levels: readonly Level[]): boolean => !levels.every(isByAddress);

export const notShown = (message: string): Setback => ({ fault: { code: 'input_not_shown', message } });

export const missing = (level: Level, what: string): Setback => ({
  fault: {
    code: 'input_missing',
    message: `The page has no ${what} for "${columnOf(level)}". Check that you are signed in, and the selector.`,
  },
});

/** Why the rows of a choice that changed nothing are left out. */
export const unchanged = (level: Level): Setback =>
  notShown(
    `The rows stayed the same when the ${columnOf(level)} was chosen, so they were left out. If the page has a button to press, name it as "submit".`,
  );

export const showsSameList = (a: PageResult, b: PageResult): boolean =>
  a.digest === b.digest && countOf(a) === countOf(b);

/** What a menu gives as the next level of the input in hand. */
export function listingOf({ inputs }: JobContext, level: PageLevel, menu: Menu | undefined): Loaded {
  if (!menu) return missing(level, `"${level.selector}"`);
  const fault = (message: string): Setback => ({ fault: { code: 'input_missing', message } });
  if (menu.isPartial)
    return fault(`The menu of "${level.column}" draws only some of its options, so they cannot be listed.`);
  const labels = labelsOf(menu);
  const { length } = wantedOf(level, labels);
  if (!labels.length) return missing(level, 'options');
  if (!length)
    return fault(
      `"only" and "except" leave no ${level.column} of the ${labels.length} that the page offers.`,
    );
  return inputs.all.length + length > MAX_INPUTS
    ? fault(tooManyInputs(inputs.all.length + length))
    : { choices: labels };
}

/** Some sites draw their menu at its default after each choice, and name the choice in a heading or the address. */
function namesChoice({ source }: View, level: Level, label: string): boolean {
  const { tree, url } = source!.page;
  const menu = isOnPage(level) ? menuOf(tree, level) : undefined;
  const name = menu?.control && attributeOf(menu.control, 'name');
  const option = menu?.choices.find((choice) => choice.label === label)?.element;
  // A site that marks another option as selected has said which one it took.
  const isUnmarked = !menu?.choices.some(({ element }) => attributeOf(element, 'selected') !== undefined);
  if (name && option && isUnmarked && URL.parse(url)?.searchParams.get(name) === valueOf(option)) return true;
  return elementsIn(tree, tree.root).some((each) => {
    const holdsMenu = !!option && option.index >= each.index && option.index < each.end;
    return (
      isHeading(each) && !isHidden(each) && !holdsMenu && ` ${visibleText(each)} `.includes(` ${label} `)
    );
  });
}

/** Another of the offered labels, if the level's control shows one in place of `label`. */
export function otherShown(
  { source }: View,
  level: Level,
  label: string,
  offered: readonly string[],
): string | undefined {
  const shown = shownLabel(source!.page.tree, level, offered);
  return shown !== label && offered.includes(shown!) ? shown : undefined;
}

/**
 * Why the page is of another input, if a control says so. `isStrict`: its rows are those of another view, so the
 * control is believed whatever else the page says.
 */
export function contradiction(
  { plan, inputs }: JobContext,
  view: View,
  isStrict = false,
): PageIssue | undefined {
  const { labels, offered } = inputs.current;
  for (const [depth, label] of labels.entries()) {
    const level = plan.levels[depth]!;
    const other = otherShown(view, level, label, offered[depth]!);
    if (other === undefined || (!isStrict && namesChoice(view, level, label))) continue;
    const message = `The page shows the ${columnOf(level)} "${other}" in place of "${label}", so its rows were left out. Try that choice by hand.`;
    return { code: 'input_not_shown', message };
  }
  return undefined;
}

/** The settings of the page's controls, other than those that the levels use. */
export function otherFilters({ source }: View, levels: readonly Level[]): Filters {
  const { tree, rows } = source!.page;
  const own = levels.flatMap((level) =>
    'selector' in level && level.selector ? compileCss(level.selector).all(tree) : [],
  );
  return findFilters(tree, rows, new Set(own.flatMap((each) => [each, ...elementsIn(tree, each)]))) ?? {};
}

export const sameRowsDoubt = (other: string): PageIssue => ({
  code: 'input_repeats',
  message: `It begins with the same rows as ${other}. Check that the site tells them apart.`,
  isMild: true,
});

/** Two tabs, views or searches may well give the same rows. Two years or two addresses hardly do. */
function twinDoubt({ plan, inputs }: JobContext, { result, source }: View): PageIssue | undefined {
  const { labels } = inputs.current;
  const twin = inputs.twinOf(result.digest, countOf(result));
  const depth = labels.findIndex((label, at) => label !== twin?.labels[at]);
  const [level, label] = [plan.levels[depth], labels[depth]];
  if (!twin || !level || level.type === 'view') return undefined;
  if (level.type === 'link' && shownLabel(source!.page.tree, level) === label) return undefined;
  const term = label!.toLowerCase();
  if (level.type === 'term' && result.batch.facts.some(({ value }) => value.toLowerCase().includes(term)))
    return undefined;
  return sameRowsDoubt(`"${twin.labels.join(', ')}"`);
}

/** Whether the page says in words that it has no rows. */
export const saysEmpty = ({ inputs }: JobContext, { result, source }: View): boolean =>
  result.empty && (countOf(result) === 0 || findNoRows(source!.page.tree, inputs.falseSigns) === 'said');

/** The first page that has rows shows which words are a part of the site's layout. */
export function noteLayout({ inputs }: JobContext, { result, source }: View): void {
  if (!result.empty) inputs.falseSigns ??= falseSigns(source!.page.tree);
}

/** What stands against the first page of an input. */
export function firstPageIssue(context: JobContext, view: View): PageIssue | undefined {
  noteLayout(context, view);
  if (!view.result.empty) return twinDoubt(context, view);
  if (!context.plan.definition.plan.records.length) return NO_ROWS;
  if (saysEmpty(context, view)) return undefined;
  if (findNoRows(view.source!.page.tree, context.inputs.falseSigns) !== 'shown') return NO_ROWS;
  return { code: 'no_rows', message: 'The table is empty, and the page does not say why.', isMild: true };
}
