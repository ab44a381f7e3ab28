// The selector for a column: one that reads the wanted value in every item, and a fallback that shares nothing with it.
import type { FactpinField } from '../../formats/factpin/schema.ts';
import { compileXPath } from '../../select/xpath.ts';
import { contains } from '../../tree/tree.ts';
import { candidatePaths } from './candidates.ts';
import { headerCellOf, headerTest } from './header-cell.ts';
import { type Anchor } from '../page-index/anchors.ts';
import { sampleOf, shareOf, type Item } from '../page-index/relations.ts';
import { costOf, cssOf, xpathOf, type Path } from './paths.ts';
import type { Member } from '../page-index/slots.ts';
import type { PageIndex } from '../page-index/page-index.ts';
import { Trial, type Wanted } from './trial.ts';
import { COST } from '../weights.ts';

/** The records in which a field is read. For a field of the whole page, the root is the only item. */
export interface Scope {
  pageIndex: PageIndex;
  items: readonly Item[];
  /** For items that span siblings: an XPath test for the element that starts one. */
  startsItem?: string;
}

export interface Located {
  field: Pick<FactpinField, 'selector' | 'attribute' | 'lazy' | 'line' | 'except' | 'label' | 'cardinality'>;
  /** What the selector finds, which may be more than was asked for. */
  members: Member[];
  /** Nothing but its place tells the element from its neighbours. */
  positional: boolean;
}

const MAX_FALLBACKS_TRIED = 12;
/** A path that costs no more than this holds by a name or a label, and ends the search. */
const GOOD_ENOUGH = COST.tag;

const isPositional = (path: Path): boolean => path.some(({ nth }) => nth);
const namesOf = (path: Path): (Anchor | string)[] =>
  path.flatMap(({ anchors, has, not, contains: words, attribute }) =>
    [...anchors, has, not, words, attribute?.words].filter(
      (each): each is Anchor | string =>
        !!each && (typeof each === 'string' || each.cost < COST.tag || !each.isTag),
    ),
  );
/** After a redesign it finds this value or nothing, as far as can be told beforehand. */
const isSafeFallback = (path: Path): boolean =>
  namesOf(path).length > 0 &&
  path.every(
    ({ nth, loose, anchors }) =>
      !nth && !loose && anchors.every(({ cost }) => cost !== COST.look && cost !== COST.state),
  );
/** The last step, or the label right before it, says what the element is. */
const isTelling = (path: Path): boolean =>
  path.at(-1)!.anchors.some(({ cost }) => cost <= COST.attribute) ||
  path.slice(-2).some((step) => step.contains !== undefined || step.attribute);

const readingOf = ({ attribute, line, except, label, members }: Wanted): Located['field'] => ({
  ...(attribute && { attribute }),
  ...(attribute === 'src' && members[0]?.element.name === 'img' && { lazy: true }),
  ...(line && { line }),
  ...(except && { except }),
  ...(label && { label }),
});

/** `byNameOnly` spares the search for far ancestors, positions and a fallback. */
export function locate(scope: Scope, wanted: Wanted, byNameOnly = false): Located | undefined {
  const { pageIndex, items } = scope;
  const [example] = wanted.members;
  const part = example ? items[example.row]!.findIndex((each) => contains(each, example.element)) : -1;
  const scopes = items.map((item, row) => ({ row, element: item[part]! })).filter(({ element }) => element);
  const sample = sampleOf(wanted.members, 8);
  if (
    !example ||
    !sample.every(({ row, element }) => items[row]![part] && contains(items[row]![part], element))
  )
    return undefined;
  const isItself =
    !part &&
    !wanted.ownText &&
    !wanted.rejected?.size &&
    example.element.parent &&
    wanted.members.every(({ row, element }) => element === items[row]![0]);
  if (isItself) return { field: readingOf(wanted), members: [...wanted.members], positional: false };
  const candidates = (all: boolean): Path[] =>
    candidatePaths(
      pageIndex,
      sample.map(({ element }) => element),
      sample.map(({ row }) => items[row]![part]!),
      all,
    );
  const trial = new Trial(pageIndex, scopes, wanted);
  let best: { path: Path; members: Member[]; cost: number; first: boolean } | undefined;
  const consider = (path: Path, first = false): void => {
    const cost = costOf(path) + (first ? COST.firstMatch : 0);
    const members =
      cost < (best?.cost ?? Infinity) ? trial.run(path, !first && isTelling(path), first) : undefined;
    if (members && trial.confirms(path, members, first)) best = { path, members, cost, first };
  };
  const search = (paths: Path[]): Path[] => {
    for (const path of paths) {
      if (costOf(path) >= (best?.cost ?? Infinity)) break;
      consider(path);
      const { stray } = trial;
      if (!stray) continue;
      const not = pageIndex
        .anchors(stray)
        .find((anchor) => !shareOf(sample, ({ element }) => pageIndex.anchors(element).includes(anchor)));
      if (not) consider([...path.slice(0, -1), { ...path.at(-1)!, not }]);
      if (!wanted.repeats && (namesOf(path).length || wanted.attribute)) consider(path, true);
    }
    return paths;
  };
  const near = search(candidates(false));
  const paths = byNameOnly || (best && best.cost <= GOOD_ENOUGH) ? near : search(candidates(true));
  if (!best) return undefined;

  const { path: chosen, members, first } = best;
  const used = new Set(namesOf(chosen));
  const check =
    members.length === wanted.members.length ? trial : new Trial(pageIndex, scopes, { ...wanted, members });
  let tried = byNameOnly ? MAX_FALLBACKS_TRIED : 0;
  const fallback = paths.find(
    (path) =>
      tried < MAX_FALLBACKS_TRIED &&
      isSafeFallback(path) &&
      !namesOf(path).some((name) => used.has(name)) &&
      ++tried &&
      check.run(path, false) &&
      check.confirms(path, members, false),
  );
  const positional = first || isPositional(chosen);
  // Under a header, a position holds only while the header says the same there.
  const header = positional && !part ? headerCellOf(scope, example) : undefined;
  const write = (path: Path): string | { xpath: string } => {
    const guard = header && path === chosen ? `[${headerTest(header)}]` : '';
    if (!part && !wanted.ownText && !guard) return cssOf(path);
    const toPart = `following-sibling::*[1]${scope.startsItem ? `[not(${scope.startsItem})]` : ''}/`.repeat(
      part,
    );
    return { xpath: toPart + xpathOf(path) + guard + (wanted.ownText ? '/text()' : '') };
  };
  const selectors = (fallback ? [chosen, fallback] : [chosen]).map(write);
  // The trial knows nothing of the steps to a sibling or to a text.
  const finds = (selector: (typeof selectors)[number]): boolean =>
    typeof selector === 'string' ||
    compileXPath(selector.xpath).evaluate(pageIndex.tree, items[example.row]![0]).length > 0;
  if ((part || wanted.ownText) && !selectors.every(finds)) return undefined;
  const field: Located['field'] = { selector: fallback ? selectors : selectors[0], ...readingOf(wanted) };
  if (wanted.repeats || first) field.cardinality = first ? 'first' : 'list';
  return { field, members, positional: positional && !header };
}
