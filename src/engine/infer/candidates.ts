// The paths that may lead to a column's elements, for a trial to choose from.
import { attributeOf, isElement, textContent, type ElementNode } from '../tree/tree.ts';
import { leadingLabel, singular, wordsAroundNumber } from './affixes.ts';
import { COST, type Hook } from './hooks.ts';
import { siblingElement } from './kin.ts';
import {
  byCost,
  hooksBelow,
  positionsTo,
  saysWords,
  sharedHooks,
  stepsOf,
  type Path,
  type Step,
} from './paths.ts';
import { cellBefore, labelBefore } from './slots.ts';
import type { Survey } from './survey.ts';

type Marker = Pick<Step, 'contains' | 'as' | 'attribute'>;

/** As `:text-is()` and XPath see it, hidden words included. */
export const writtenText = (element: ElementNode): string =>
  textContent(element)
    .replace(/[ \t\n\r]+/g, ' ')
    .replace(/^ | $/g, '');

/** A label is matched whole, as "Total" is also part of "Total tax". Only hidden words that vary prevent that. */
function labelMarker(survey: Survey, labels: readonly ElementNode[]): Marker | undefined {
  const whole = writtenText(labels[0]!);
  const says = (words: string, as: Step['as']): boolean =>
    labels.every((each) => saysWords(survey, each, words, as));
  if (whole.length <= 80 && says(whole, 'whole')) return { contains: whole, as: 'whole' };
  const shown = survey.text(labels[0]!);
  return says(shown, 'start') ? { contains: shown, as: 'start' } : undefined;
}

/** The words above or below a figure, where a box holds nothing else. A heading or a link would be another value. */
function captionIn(survey: Survey, box: ElementNode): ElementNode | undefined {
  const parts = survey.pieces(box) === 2 ? box.children.filter((child) => survey.letters(child)) : [];
  const words = parts.filter((part) => !/\d/.test(survey.text(part)));
  const caption = parts.length === 2 && words.length === 1 ? words.find(isElement) : undefined;
  return caption && survey.letters(caption) <= 30 && !/^(h[12]|a)$/.test(caption.name) ? caption : undefined;
}

/** Words that each of the elements holds as written, and that say what it is. */
function markerOf(survey: Survey, elements: readonly ElementNode[]): Marker | undefined {
  const [example] = elements as [ElementNode];
  const name = ['title', 'aria-label'].find((each) => {
    const words = survey.read(example, each);
    return (
      elements.length > 2 &&
      /^\p{L}\D{1,30}$/u.test(words) &&
      elements.every((element) => attributeOf(element, each) === words)
    );
  });
  if (name) return { attribute: { name, words: survey.read(example, name), whole: true } };
  if (elements.some((element) => survey.letters(element) > 200)) return undefined;
  const text = survey.text(example);
  const first = example.children.find((child) => survey.letters(child));
  const opens =
    first &&
    isElement(first) &&
    survey.pieces(example) > 1 &&
    survey.letters(first) <= 40 &&
    !/\d/.test(survey.text(first));
  if (!opens && !/[\d:：]/.test(text)) return undefined;
  const caption = captionIn(survey, example);
  const texts = elements.map((element) => survey.text(element));
  const label = leadingLabel(texts);
  // What one or two values happen to say is no sign of their column.
  const many = new Set(texts).size > 2;
  const around = many ? wordsAroundNumber(texts) : undefined;
  const markers: Marker[] = [
    // The page may part the label's words by other spaces than the ones that are shown.
    { contains: label && /^[^:：]{0,60}[:：]/.exec(writtenText(example))?.[0], as: 'start' },
    { contains: many && opens ? writtenText(first).slice(0, 80) : '', as: 'child' },
    { contains: caption && writtenText(caption), as: 'child' },
    { contains: around?.prefix, as: 'start' },
    { contains: around && singular(around.suffix) },
    { contains: many && text.length < 20 ? /[\p{Sc}%]/u.exec(text)?.[0] : '' },
  ];
  return markers.find(
    ({ contains: words, as }) =>
      words &&
      /\p{L}[^ ]|[\p{Sc}%\p{Lo}]/u.test(words) &&
      elements.every((element) => saysWords(survey, element, words, as)),
  );
}

/** The steps to what stands right before each element and says what it is: a label, or an icon. */
function labelSteps(survey: Survey, elements: readonly ElementNode[]): Step[] {
  const labels = elements.flatMap(
    (each) =>
      labelBefore(survey, each) ??
      (elements.length > 2 || (each.parent && captionIn(survey, each.parent))
        ? siblingElement(each, -1)
        : cellBefore(each)) ??
      [],
  );
  const [label] = labels;
  if (!label || labels.length < elements.length || survey.letters(label) > 40) return [];
  if (!survey.letters(label)) {
    const named = /^(i|svg|span)$/.test(label.name) ? sharedHooks(survey, labels, 3) : [];
    return named
      .filter(({ isTag, css }) => !isTag && /icon-?[a-z]{3}|[a-z]{3}-?icon|fa-[a-z]{3}/i.test(css))
      .map((hook) => ({ hooks: [hook] }));
  }
  const text = survey.text(label);
  // "March 2027" before every day of the month is no label.
  if (label !== labelBefore(survey, elements[0]!) && /\d/.test(text)) return [];
  const marker =
    /\p{L}/u.test(text) && labels.every((each) => survey.text(each) === text) && labelMarker(survey, labels);
  return marker ? sharedHooks(survey, labels, 1).map((hook) => ({ hooks: [hook], ...marker })) : [];
}

/** Cheapest first. Most columns have a name nearby, so far ancestors, `:has()` and positions come only with `all`. */
export function candidatePaths(
  survey: Survey,
  elements: readonly ElementNode[],
  scopes: readonly ElementNode[],
  all: boolean,
): Path[] {
  const stepsFor = (level: readonly ElementNode[], hooks: Hook[]): Step[] => {
    const marker = markerOf(survey, level);
    return marker ? hooks.map((hook) => ({ hooks: [hook], ...marker })) : [];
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
  for (const has of all && elements.length > 2 ? hooksBelow(survey, elements, 2) : [])
    // Emphasis follows the words of the day, such as those searched for.
    if (!/^(b|i|em|strong|mark)$/.test(has.css)) for (const step of plain) paths.push([{ ...step, has }]);
  let level = elements;
  for (
    let depth = 0;
    depth < (scopes.length > 1 ? (all ? 5 : 2) : 8) && level.every((each, at) => each !== scopes[at]);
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
    for (const step of depth < (all || scopes.length < 2 ? 2 : 1)
      ? [...steps, ...stepsFor(level, above)]
      : steps) {
      for (const each of plain) {
        const [last] = (step.contains && survey.pieces(level[0]!) < 3 ? [each] : within(level, [each])) as [
          Step,
        ];
        paths.push([step, last], ...(depth ? [] : [[step, { ...last, join: '>' as const }]]));
      }
      if (all && step.contains === undefined)
        paths.push(within(level, [step, ...positionsTo(survey, elements[0]!, level[0]!)]));
    }
  }
  for (const hook of all ? sharedHooks(survey, scopes, 1) : [])
    paths.push(within(scopes, [{ hooks: [hook] }, ...positionsTo(survey, elements[0]!, scopes[0]!)]));
  return byCost(paths);
}
