// The paths that may lead to a column's elements, for a trial to choose from.
import { kindOf } from '../../values/classify.ts';
import { attributeOf, isElement, textContent, type ElementNode } from '../../tree/tree.ts';
import { leadingLabel, singular, wordsAroundNumber } from '../page-index/affixes.ts';
import { type Anchor } from '../page-index/anchors.ts';
import { siblingElement } from '../page-index/relations.ts';
import {
  byCost,
  anchorsBelow,
  positionsTo,
  saysWords,
  sharedAnchors,
  stepsOf,
  type Path,
  type PathStep,
} from './paths.ts';
import { cellBefore, labelBefore } from '../page-index/slots.ts';
import type { PageIndex } from '../page-index/page-index.ts';
import { COLUMNS, COST } from '../weights.ts';

type Marker = Pick<PathStep, 'contains' | 'as' | 'attribute'>;

/** As `:text-is()` and XPath see it, hidden words included. */
export const writtenText = (element: ElementNode): string =>
  textContent(element)
    .replace(/[ \t\n\r]+/g, ' ')
    .replace(/^ | $/g, '');

/** A label is matched whole, as "Total" is also part of "Total tax". Only hidden words that vary prevent that. */
function labelMarker(pageIndex: PageIndex, labels: readonly ElementNode[]): Marker | undefined {
  const whole = writtenText(labels[0]!);
  const says = (words: string, as: PathStep['as']): boolean =>
    labels.every((each) => saysWords(pageIndex, each, words, as));
  if (whole.length <= 80 && says(whole, 'whole')) return { contains: whole, as: 'whole' };
  const shown = pageIndex.text(labels[0]!);
  return says(shown, 'start') ? { contains: shown, as: 'start' } : undefined;
}

/** The words above or below a figure, where a box holds nothing else. A heading or a link would be another value. */
function captionIn(pageIndex: PageIndex, box: ElementNode): ElementNode | undefined {
  const parts =
    pageIndex.textNodeCount(box) === 2 ? box.children.filter((child) => pageIndex.textLength(child)) : [];
  const words = parts.filter((part) => !/\d/.test(pageIndex.text(part)));
  const caption = parts.length === 2 && words.length === 1 ? words.find(isElement) : undefined;
  return caption && pageIndex.textLength(caption) <= 30 && !/^(h[12]|a)$/.test(caption.name)
    ? caption
    : undefined;
}

/** Words that each of the elements holds as written, and that say what it is. */
function markerOf(pageIndex: PageIndex, elements: readonly ElementNode[]): Marker | undefined {
  const [example] = elements as [ElementNode];
  const name = ['title', 'aria-label'].find((each) => {
    const words = pageIndex.read(example, each);
    return (
      elements.length > 2 &&
      /^\p{L}\D{1,30}$/u.test(words) &&
      elements.every((element) => attributeOf(element, each) === words)
    );
  });
  if (name) return { attribute: { name, words: pageIndex.read(example, name), whole: true } };
  if (elements.some((element) => pageIndex.textLength(element) > 200)) return undefined;
  const text = pageIndex.text(example);
  const first = example.children.find((child) => pageIndex.textLength(child));
  const opens =
    first &&
    isElement(first) &&
    pageIndex.textNodeCount(example) > 1 &&
    pageIndex.textLength(first) <= 40 &&
    !/\d/.test(pageIndex.text(first));
  if (!opens && !/[\d:：]/.test(text)) return undefined;
  const caption = captionIn(pageIndex, example);
  const texts = elements.map((element) => pageIndex.text(element));
  const label = leadingLabel(texts);
  // What one or two values happen to say is no sign of their column.
  const many = new Set(texts).size > 2;
  // Nor is the month in which all of this page's days lie.
  const around = many && kindOf(text) !== 'date' ? wordsAroundNumber(texts) : undefined;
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
      elements.every((element) => saysWords(pageIndex, element, words, as)),
  );
}

const knownMarkers = new WeakMap<ElementNode, { elements: readonly ElementNode[]; marker?: Marker }>();

/** The columns of one box all ask about that box, and each of them twice. */
function knownMarkerOf(pageIndex: PageIndex, elements: readonly ElementNode[]): Marker | undefined {
  const known = knownMarkers.get(elements[0]!);
  if (known?.elements.length === elements.length && known.elements.every((each, at) => each === elements[at]))
    return known.marker;
  const marker = markerOf(pageIndex, elements);
  knownMarkers.set(elements[0]!, { elements, marker });
  return marker;
}

/** The steps to what stands right before each element and says what it is: a label, or an icon. */
function labelSteps(pageIndex: PageIndex, elements: readonly ElementNode[]): PathStep[] {
  const labels = elements.flatMap(
    (each) =>
      labelBefore(pageIndex, each) ??
      (elements.length > 2 || (each.parent && captionIn(pageIndex, each.parent))
        ? siblingElement(each, -1)
        : cellBefore(each)) ??
      [],
  );
  const [label] = labels;
  const longest = label === labelBefore(pageIndex, elements[0]!) ? COLUMNS.markedLabelLength : 40;
  if (!label || labels.length < elements.length || pageIndex.textLength(label) > longest) return [];
  if (!pageIndex.textLength(label)) {
    const named = /^(i|svg|span)$/.test(label.name) ? sharedAnchors(pageIndex, labels, 3) : [];
    return named
      .filter(({ isTag, css }) => !isTag && /icon-?[a-z]{3}|[a-z]{3}-?icon|fa-[a-z]{3}/i.test(css))
      .map((anchor) => ({ anchors: [anchor] }));
  }
  const text = pageIndex.text(label);
  // "March 2027" before every day of the month is no label.
  if (label !== labelBefore(pageIndex, elements[0]!) && /\d/.test(text)) return [];
  const marker =
    /\p{L}/u.test(text) &&
    labels.every((each) => pageIndex.text(each) === text) &&
    labelMarker(pageIndex, labels);
  return marker
    ? sharedAnchors(pageIndex, labels, 1).map((anchor) => ({ anchors: [anchor], ...marker }))
    : [];
}

/** Cheapest first. Most columns have a name nearby, so far ancestors, `:has()` and positions come only with `all`. */
export function candidatePaths(
  pageIndex: PageIndex,
  elements: readonly ElementNode[],
  scopes: readonly ElementNode[],
  all: boolean,
): Path[] {
  const stepsFor = (level: readonly ElementNode[], anchors: Anchor[]): PathStep[] => {
    const marker = anchors.length ? knownMarkerOf(pageIndex, level) : undefined;
    return marker ? anchors.map((anchor) => ({ anchors: [anchor], ...marker })) : [];
  };
  const anchors = sharedAnchors(pageIndex, elements, 2);
  const plain = anchors.map((anchor): PathStep => ({ anchors: [anchor] }));
  const sharesBox = (boxes: readonly ElementNode[]): boolean =>
    boxes.some((box, at) => pageIndex.textLength(box) > pageIndex.textLength(elements[at]!) + 2);
  const within = (boxes: readonly ElementNode[], path: Path): Path => {
    const last = path.at(-1)!;
    return [
      ...path.slice(0, -1),
      { ...last, loose: last.anchors.every(({ cost }) => cost === COST.tag) && sharesBox(boxes) },
    ];
  };
  const paths: Path[] = [
    ...stepsOf(anchors).map((step) => within(scopes, [step])),
    ...stepsFor(elements, anchors).map((step) => [step]),
  ];
  for (const has of all && elements.length > 2 ? anchorsBelow(pageIndex, elements, 2) : [])
    // Emphasis follows the words of the day, such as those searched for.
    if (!/^(b|i|em|strong|mark)$/.test(has.css)) for (const step of plain) paths.push([{ ...step, has }]);
  let level = elements;
  for (
    let depth = 0;
    depth < (scopes.length > 1 ? (all ? 5 : 2) : 8) && level.every((each, at) => each !== scopes[at]);
    depth++
  ) {
    if (depth < 3) {
      const tail = sharedAnchors(pageIndex, level, 0).map((anchor): PathStep => ({
        anchors: [anchor],
        join: '+',
      }));
      for (const label of labelSteps(pageIndex, level))
        for (const next of tail)
          paths.push(...(depth ? plain.map((step) => [label, next, step]) : [[label, next]]));
    }
    level = level.map(({ parent }) => parent!);
    const above = sharedAnchors(pageIndex, level, 2);

    const steps = above
      .filter(({ cost, isTag }) => !isTag || cost <= COST.tellingTag || depth === 0)
      .map((anchor): PathStep => ({ anchors: [anchor] }));
    for (const step of depth < (all || scopes.length < 2 ? 2 : 1)
      ? [...steps, ...stepsFor(level, above)]
      : steps) {
      for (const each of plain) {
        const [last] = (
          step.contains && pageIndex.textNodeCount(level[0]!) < 3 ? [each] : within(level, [each])
        ) as [PathStep];
        paths.push([step, last], ...(depth ? [] : [[step, { ...last, join: '>' as const }]]));
      }
      if (all && step.contains === undefined)
        paths.push(within(level, [step, ...positionsTo(pageIndex, elements[0]!, level[0]!)]));
    }
  }
  for (const anchor of all ? sharedAnchors(pageIndex, scopes, 1) : [])
    paths.push(within(scopes, [{ anchors: [anchor] }, ...positionsTo(pageIndex, elements[0]!, scopes[0]!)]));
  return byCost(paths);
}
