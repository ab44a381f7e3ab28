// The selector for a column: one that reads the wanted value in every item, and a fallback that shares nothing with it.
import type { FactpinField } from '../formats/factpin-schema.ts';
import { compileXPath } from '../select/xpath.ts';
import { contains, isElement, textContent, type ElementNode } from '../tree/tree.ts';
import { leadingLabel, singular, wordsAroundNumber } from './affixes.ts';
import { COST, type Hook } from './hooks.ts';
import { sampleOf, shareOf, siblingElement, type Item } from './kin.ts';
import {
  byCost,
  costOf,
  cssOf,
  hooksBelow,
  positionsTo,
  sharedHooks,
  stepsOf,
  xpathOf,
  type Path,
  type Step,
} from './paths.ts';
import { cellBefore, labelBefore, type Member } from './slots.ts';
import type { Survey } from './survey.ts';
import { Trial, type Wanted } from './trial.ts';

/** The records in which a field is read. For a field of the whole page, the root is the only item. */
export interface Scope {
  survey: Survey;
  items: readonly Item[];
  /** For items that span siblings: an XPath test for the element that starts one. */
  startsItem?: string;
}

export interface Located {
  field: Pick<FactpinField, 'selector' | 'attribute' | 'cardinality'>;
  /** What the selector finds, which may be more than was asked for. */
  members: Member[];
  /** Nothing but its place tells the element from its neighbours. */
  positional: boolean;
}

const MOST_FALLBACKS_TRIED = 40;

/** Words that each of the elements holds as written, and that say what it is. */
function markerOf(survey: Survey, elements: readonly ElementNode[]): string | undefined {
  if (elements.some((element) => survey.letters(element) > 200)) return undefined;
  const texts = elements.map((element) => survey.text(element));
  // What one or two values happen to say is no sign of their column.
  const many = new Set(texts).size > 2;
  const around = many ? wordsAroundNumber(texts) : undefined;
  const first = elements[0]!.children.find((child) => survey.letters(child));
  const opening =
    first && isElement(first) && survey.pieces(elements[0]!) > 1 && many && !/\d/.test(survey.text(first))
      ? survey.text(first)
      : '';
  const sign = many && texts[0]!.length < 20 ? /[\p{Sc}%]/u.exec(texts[0]!)?.[0] : '';
  return [leadingLabel(texts), around?.prefix, around && singular(around.suffix), opening, sign].find(
    (words) =>
      words &&
      /\p{L}[^ ]|[\p{Sc}%\p{Lo}]/u.test(words) &&
      elements.every((element) => textContent(element).includes(words)),
  );
}

function labelSteps(survey: Survey, elements: readonly ElementNode[]): Step[] {
  const labels = elements.map(
    (each) =>
      labelBefore(survey, each) ?? (elements.length > 2 ? siblingElement(each, -1) : cellBefore(each)),
  );
  // "March 2027" before every day of the month is no label.
  if (labels[0] && labels[0] !== labelBefore(survey, elements[0]!) && /\d/.test(survey.text(labels[0])))
    return [];
  const text = labels[0] && survey.letters(labels[0]) <= 40 ? survey.text(labels[0]) : '';
  // The page may part the label's words by other spaces than the ones that are shown.
  const words = [text, ...text.split(' ').sort((a, b) => b.length - a.length)].find(
    (each) =>
      /\p{L}/u.test(each) &&
      labels.every((label) => label && survey.text(label) === text && textContent(label).includes(each)),
  );
  // One page cannot show which other labels there are: the next may have "Battery type" and no "Type".
  const exact =
    elements.length === 1 &&
    !!words &&
    textContent(labels[0]!)
      .replace(/[ \t\n\r]+/g, ' ')
      .replace(/^ | $/g, '') === words;
  return words
    ? sharedHooks(survey, labels, 1).map((hook) => ({ hooks: [hook], contains: words, exact }))
    : [];
}

function candidatePaths(
  survey: Survey,
  elements: readonly ElementNode[],
  scopes: readonly ElementNode[],
): Path[] {
  const stepsFor = (level: readonly ElementNode[], hooks: Hook[]): Step[] => {
    const marker = markerOf(survey, level);
    return marker ? hooks.map((hook) => ({ hooks: [hook], contains: marker })) : [];
  };
  const hooks = sharedHooks(survey, elements, 2);
  const plain = hooks.map((hook): Step => ({ hooks: [hook] }));
  const sharesBox = (boxes: readonly ElementNode[]): boolean =>
    boxes.some((box, at) => survey.letters(box) > survey.letters(elements[at]!) + 2);
  const within = (boxes: readonly ElementNode[], path: Path): Path => {
    const last = path.at(-1)!;
    return [
      ...path.slice(0, -1),
      { ...last, loose: last.hooks.every(({ cost }) => cost === COST.tag) && sharesBox(boxes) },
    ];
  };
  const paths: Path[] = [
    ...stepsOf(hooks).map((step) => within(scopes, [step])),
    ...stepsFor(elements, hooks).map((step) => [step]),
  ];
  for (const has of elements.length > 2 ? hooksBelow(survey, elements, 2) : [])
    // Emphasis follows the words of the day, such as those searched for.
    if (!/^(b|i|em|strong|mark)$/.test(has.css)) for (const step of plain) paths.push([{ ...step, has }]);
  let level = elements;
  for (
    let depth = 0;
    depth < (scopes.length > 1 ? 5 : 8) && level.every((each, at) => each !== scopes[at]);
    depth++
  ) {
    if (depth < 3) {
      const tail = sharedHooks(survey, level, 0).map((hook): Step => ({ hooks: [hook], join: '+' }));
      for (const label of labelSteps(survey, level))
        for (const next of tail)
          paths.push(...(depth ? plain.map((step) => [label, next, step]) : [[label, next]]));
    }
    level = level.map(({ parent }) => parent!);
    const above = sharedHooks(survey, level, 2);

    const steps = above
      .filter(({ cost, isTag }) => !isTag || cost <= COST.tellingTag || depth === 0)
      .map((hook): Step => ({ hooks: [hook] }));
    for (const step of depth < 2 ? [...steps, ...stepsFor(level, above)] : steps) {
      for (const each of plain) {
        const [last] = (step.contains && survey.pieces(level[0]!) < 3 ? [each] : within(level, [each])) as [
          Step,
        ];
        paths.push([step, last], ...(depth ? [] : [[step, { ...last, join: '>' as const }]]));
      }
      if (step.contains === undefined)
        paths.push(within(level, [step, ...positionsTo(survey, elements[0]!, level[0]!)]));
    }
  }
  for (const hook of sharedHooks(survey, scopes, 1))
    paths.push(within(scopes, [{ hooks: [hook] }, ...positionsTo(survey, elements[0]!, scopes[0]!)]));
  return byCost(paths);
}

const isPositional = (path: Path): boolean => path.some(({ nth }) => nth);
const namesOf = (path: Path): (Hook | string)[] =>
  path.flatMap(({ hooks, has, not, contains: words }) =>
    [...hooks, has, not, words].filter(
      (each): each is Hook | string =>
        !!each && (typeof each === 'string' || each.cost < COST.tag || !each.isTag),
    ),
  );
/** After a redesign it finds this value or nothing, as far as can be told beforehand. */
const isSafeFallback = (path: Path): boolean =>
  namesOf(path).length > 0 &&
  path.every(
    ({ nth, loose, hooks }) =>
      !nth && !loose && hooks.every(({ cost }) => cost !== COST.look && cost !== COST.state),
  );
/** The last step, or the label right before it, says what the element is. */
const isTelling = (path: Path): boolean =>
  path.at(-1)!.hooks.some(({ cost }) => cost <= COST.attribute) ||
  path.slice(-2).some((step) => step.contains !== undefined);

export function locate(scope: Scope, wanted: Wanted): Located | undefined {
  const { survey, items } = scope;
  const [example] = wanted.members;
  const part = example ? items[example.row]!.findIndex((each) => contains(each, example.element)) : -1;
  const scopes = items.map((item, row) => ({ row, element: item[part]! })).filter(({ element }) => element);
  const sample = sampleOf(wanted.members, 8);
  if (
    !example ||
    !sample.every(({ row, element }) => items[row]![part] && contains(items[row]![part], element))
  )
    return undefined;
  const paths = candidatePaths(
    survey,
    sample.map(({ element }) => element),
    sample.map(({ row }) => items[row]![part]!),
  );
  const trial = new Trial(survey, scopes, wanted);
  let best: { path: Path; members: Member[]; cost: number; first: boolean } | undefined;
  const consider = (path: Path, first = false): void => {
    const cost = costOf(path) + (first ? COST.firstMatch : 0);
    const members =
      cost < (best?.cost ?? Infinity) ? trial.run(path, !first && isTelling(path), first) : undefined;
    if (members && trial.confirms(path, members, first)) best = { path, members, cost, first };
  };
  for (const path of paths) {
    if (costOf(path) >= (best?.cost ?? Infinity)) break;
    consider(path);
    const { stray } = trial;
    if (!stray) continue;
    const not = survey
      .hooks(stray)
      .find((hook) => !shareOf(sample, ({ element }) => survey.hooks(element).includes(hook)));
    if (not) consider([...path.slice(0, -1), { ...path.at(-1)!, not }]);
    if (!wanted.repeats && (namesOf(path).length || wanted.attribute)) consider(path, true);
  }
  if (!best) return undefined;

  const { path: chosen, members, first } = best;
  const used = new Set(namesOf(chosen));
  const check =
    members.length === wanted.members.length ? trial : new Trial(survey, scopes, { ...wanted, members });
  const fallback = paths
    .filter((path) => isSafeFallback(path) && !namesOf(path).some((name) => used.has(name)))
    .slice(0, MOST_FALLBACKS_TRIED)
    .find((path) => check.run(path, false) && check.confirms(path, members, false));
  const write = (path: Path): string | { xpath: string } => {
    if (!part && !wanted.ownText && !path.some(({ exact }) => exact)) return cssOf(path);
    const toPart = `following-sibling::*[1]${scope.startsItem ? `[not(${scope.startsItem})]` : ''}/`.repeat(
      part,
    );
    return { xpath: toPart + xpathOf(path) + (wanted.ownText ? '/text()' : '') };
  };
  const selectors = (fallback ? [chosen, fallback] : [chosen]).map(write);
  // The trial ran the CSS form; the XPath form has yet to find anything.
  const finds = (selector: (typeof selectors)[number]): boolean =>
    typeof selector === 'string' ||
    compileXPath(selector.xpath).evaluate(survey.tree, items[example.row]![0]).length > 0;
  if (!selectors.every(finds)) return undefined;
  const field: Located['field'] = { selector: fallback ? selectors : selectors[0] };
  if (wanted.attribute) field.attribute = wanted.attribute;
  if (wanted.repeats || first) field.cardinality = first ? 'first' : 'list';
  return { field, members, positional: first || isPositional(chosen) };
}
