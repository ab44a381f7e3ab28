// The selector for a column: one that reads the wanted value in every item, and a fallback that shares nothing with it.
import type { FactpinField } from '../formats/factpin-schema.ts';
import { compileCss } from '../select/css.ts';
import { contains, isElement, textContent, type ElementNode } from '../tree/tree.ts';
import { leadingLabel, wordsAroundNumber } from './affixes.ts';
import { COST, type Hook } from './hooks.ts';
import { firstFrom, groupBy, sampleOf, shareOf, siblingElement, type Item } from './kin.ts';
import {
  byCost,
  costOf,
  cssOf,
  hooksBelow,
  matches,
  poolOf,
  positionsTo,
  sharedHooks,
  stepsOf,
  xpathOf,
  type Path,
  type Step,
} from './paths.ts';
import { labelBefore, type Member } from './slots.ts';
import type { Survey } from './survey.ts';

/** The records in which a field is read. For a field of the whole page, the root is the only item. */
export interface Scope {
  survey: Survey;
  items: readonly Item[];
  /** For items that span siblings: an XPath test for the element that starts one. */
  startsItem?: string;
}

export interface Wanted {
  members: readonly Member[];
  attribute?: string;
  /** The element's own text, without that of its children. */
  ownText?: boolean;
  repeats?: boolean;
  rejected?: ReadonlySet<ElementNode>;
}

export interface Located {
  field: Pick<FactpinField, 'selector' | 'attribute' | 'cardinality'>;
  /** What the selector finds, which may be more than was asked for. */
  members: Member[];
  /** Nothing but its place tells the element from its neighbours. */
  positional: boolean;
}

const MOST_FALLBACKS_TRIED = 40;

export function valueOf(
  survey: Survey,
  element: ElementNode,
  { attribute, ownText }: Omit<Wanted, 'members'>,
): string {
  if (!ownText) return survey.read(element, attribute);
  return element.children
    .flatMap((child) => (!isElement(child) && survey.letters(child) ? survey.text(child) : []))
    .join(' ');
}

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
  return [leadingLabel(texts), around?.prefix, around?.suffix, opening, sign].find(
    (words) =>
      words &&
      /[\p{L}\p{Sc}%]/u.test(words) &&
      elements.every((element) => textContent(element).includes(words)),
  );
}

function labelSteps(survey: Survey, elements: readonly ElementNode[]): Step[] {
  const labels = elements.map(
    (each) => labelBefore(survey, each) ?? (elements.length > 2 ? siblingElement(each, -1) : undefined),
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
  return words ? sharedHooks(survey, labels, 1).map((hook) => ({ hooks: [hook], contains: words })) : [];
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
  const hooks = sharedHooks(survey, elements, 3);
  const plain = hooks.map((hook): Step => ({ hooks: [hook] }));
  const paths: Path[] = [...stepsOf(hooks), ...stepsFor(elements, hooks)].map((step) => [step]);
  for (const has of elements.length > 2 ? hooksBelow(survey, elements, 2) : [])
    for (const step of plain) paths.push([{ ...step, has }]);
  let level = elements;
  for (let depth = 0; depth < 8 && level.every((each, at) => each !== scopes[at]); depth++) {
    if (depth < 3) {
      const tail = sharedHooks(survey, level, 0).map((hook): Step => ({ hooks: [hook], join: '+' }));
      for (const label of labelSteps(survey, level))
        for (const next of tail)
          paths.push(...(depth ? plain.map((step) => [label, next, step]) : [[label, next]]));
    }
    level = level.map(({ parent }) => parent!);
    const above = sharedHooks(survey, level, 2);
    const shared = level.some((each, at) => survey.letters(each) > survey.letters(elements[at]!) + 2);
    const steps = above
      .filter(({ cost, isTag }) => !isTag || cost <= COST.tellingTag || depth === 0)
      .map((hook): Step => ({ hooks: [hook] }));
    for (const step of depth < 2 ? [...steps, ...stepsFor(level, above)] : steps) {
      for (const each of plain) {
        const last = {
          ...each,
          loose: shared && step.contains === undefined && each.hooks[0]!.cost === COST.tag,
        };
        paths.push([step, last], ...(depth ? [] : [[step, { ...last, join: '>' as const }]]));
      }
      if (step.contains === undefined) paths.push([step, ...positionsTo(survey, elements[0]!, level[0]!)]);
    }
  }
  for (const hook of sharedHooks(survey, scopes, 1))
    paths.push([{ hooks: [hook] }, ...positionsTo(survey, elements[0]!, scopes[0]!)]);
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

/** Tries paths against the items, as the evaluator would read them. */
class Trial {
  readonly #survey: Survey;
  readonly #wanted: Wanted;
  readonly #scopes: Member[];
  readonly #expected: Map<number, Member[]>;
  /** The last match that spoilt a path. */
  stray: ElementNode | undefined;

  constructor(survey: Survey, scopes: Member[], wanted: Wanted) {
    [this.#survey, this.#scopes, this.#wanted] = [survey, scopes, wanted];
    this.#expected = groupBy(wanted.members, ({ row }) => row);
  }

  /** `generous` lets the path find a value in items where none was asked for. */
  run(path: Path, generous: boolean, first = false): Member[] | undefined {
    const [survey, wanted] = [this.#survey, this.#wanted];
    const pool = poolOf(path);
    const members: Member[] = [];
    this.stray = undefined;
    for (const { row, element: scope } of this.#scopes) {
      const expected = this.#expected.get(row);
      let value = expected && valueOf(survey, expected[0]!.element, wanted);
      let [found, hit] = [0, false];
      for (
        let at = firstFrom(pool, scope.index);
        (pool[at]?.index ?? Infinity) < scope.end && !(first && found);
        at++
      ) {
        const element = pool[at]!;
        const read = matches(survey, path, element, scope) && valueOf(survey, element, wanted);
        if (!read) continue;
        const right =
          wanted.repeats && expected
            ? expected[found]?.element === element
            : (expected || generous) && read === (value ??= read);
        if (!right || wanted.rejected?.has(element)) return void (this.stray = element);
        const meant =
          !expected ||
          expected.some((member) => contains(member.element, element) || contains(element, member.element));
        // Over many items, a second element with the same value is a copy. In a few, it may be chance.
        if (!meant && this.#scopes.length < 3 && !wanted.attribute) return void (this.stray = element);
        hit ||= meant;
        if (!found++ || wanted.repeats) members.push({ row, element });
      }
      if (expected && (!hit || (wanted.repeats && found < expected.length))) return undefined;
    }
    return members;
  }
}

function runsAlike({ survey }: Scope, path: Path, scopes: Member[], wanted: Wanted, first: boolean): boolean {
  const compiled = compileCss(cssOf(path));
  const expected = groupBy(wanted.members, ({ row }) => row);
  return sampleOf(scopes, 6).every(({ row, element }) => {
    const read = compiled
      .all(survey.tree, element)
      .map((each) => valueOf(survey, each, wanted))
      .filter(Boolean);
    const values = new Set(expected.get(row)?.map((member) => valueOf(survey, member.element, wanted)));
    return (
      read.length >= values.size && (first ? read.slice(0, 1) : read).every((value) => values.has(value))
    );
  });
}

export function locate(scope: Scope, wanted: Wanted): Located | undefined {
  const { survey, items } = scope;
  const [example] = wanted.members;
  const part = example ? items[example.row]!.findIndex((each) => contains(each, example.element)) : -1;
  const scopes = items.flatMap((item, row) => (item[part] ? { row, element: item[part] } : []));
  const sample = sampleOf(wanted.members, 12);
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
    if (members && runsAlike(scope, path, scopes, { ...wanted, members }, first))
      best = { path, members, cost, first };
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
    if (!wanted.repeats && namesOf(path).length) consider(path, true);
  }
  if (!best) return undefined;

  const { path: chosen, members, first } = best;
  const used = new Set(namesOf(chosen));
  const check = new Trial(survey, scopes, { ...wanted, members });
  const fallback = paths
    .filter((path) => isSafeFallback(path) && !namesOf(path).some((name) => used.has(name)))
    .slice(0, MOST_FALLBACKS_TRIED)
    .find((path) => check.run(path, false) && runsAlike(scope, path, scopes, { ...wanted, members }, false));
  const write = (path: Path): string | { xpath: string } => {
    if (!part && !wanted.ownText) return cssOf(path);
    const toPart = `following-sibling::*[1]${scope.startsItem ? `[not(${scope.startsItem})]` : ''}/`.repeat(
      part,
    );
    return { xpath: toPart + xpathOf(path) + (wanted.ownText ? '/text()' : '') };
  };
  const field: Located['field'] = { selector: fallback ? [write(chosen), write(fallback)] : write(chosen) };
  if (wanted.attribute) field.attribute = wanted.attribute;
  if (wanted.repeats || first) field.cardinality = first ? 'first' : 'list';
  return { field, members, positional: first || isPositional(chosen) };
}
