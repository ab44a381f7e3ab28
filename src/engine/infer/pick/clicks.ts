// What a click means while columns are being picked: a new column, one more example, or a match to leave out.
import type { FactpinDefinition, FactpinField } from '../../formats/factpin/schema.ts';
import { Unresolved } from '../../refusal.ts';
import { attributeOf, closest, contains, type Tree, type TreeNode } from '../../tree/tree.ts';
import { firstFrom } from '../page-index/relations.ts';
import { sideOf } from '../columns/debit-credit.ts';
import { PICKING } from '../weights.ts';
import { fieldMatches } from './field-matches.ts';
import { pick, type Picked } from './pick.ts';

interface WhatToRead {
  part?: { text: string; near: number };
  attribute?: string;
  pageLevel?: boolean;
}

export interface Click<Node> extends WhatToRead {
  node: Node;
  /** The user's own word on what is meant. */
  as?: 'example' | 'column';
}

/** All the clicks that make one column. */
export interface ColumnPick<Node> extends WhatToRead {
  /** The definition without this column, as JSON. */
  before: string;
  examples: Node[];
  rejected: Node[];
  /** The id of an earlier column that this one widens. */
  replaces?: string;
}

export type Meaning = 'column' | 'example' | 'rejected' | 'part';

export interface Understood {
  pick: ColumnPick<number>;
  meaning: Meaning;
  picked: Picked;
}

/** The same pick with its nodes named another way. Those without a name are left out. */
export function renamed<From, To>(
  column: ColumnPick<From>,
  name: (node: From) => To | undefined,
): ColumnPick<To> {
  const all = (nodes: From[]): To[] => nodes.map(name).filter((node) => node !== undefined);
  return { ...column, examples: all(column.examples), rejected: all(column.rejected) };
}

export function understood(
  tree: Tree,
  column: ColumnPick<number>,
  meaning: Meaning,
): Understood | Unresolved {
  const picked = pick(tree, { ...column, definition: JSON.parse(column.before) as FactpinDefinition });
  return picked instanceof Unresolved ? picked : { pick: column, meaning, picked };
}

/** Outside the rows, the like of a match is a row that was missed. */
function isMissedRow(tree: Tree, current: Picked, other: Picked, clicked: number): boolean {
  const [one, two] = [current.matches[0]!, clicked].map((each) => closest(tree.nodes[each]!, () => true)!);
  const isAlike = one!.name === two!.name && attributeOf(one!, 'class') === attributeOf(two!, 'class');
  return !!current.record && !other.record && isAlike && one!.parent?.name === two!.parent?.name;
}

/**
 * Two values that share a row are two columns. Two that never do are one column, written in two ways, unless they
 * stand under two headers or are a debit and a credit.
 */
function fillsGap(
  tree: Tree,
  field: FactpinField,
  matches: readonly TreeNode[],
  other: Picked,
  clicked: number,
): boolean {
  const sides = new Set([field, other.field].flatMap((each) => sideOf(each) ?? []));
  const places = [field, other.field].map(({ column, within, under, attribute }) =>
    JSON.stringify([column, within, under, attribute]),
  );
  if (!matches.length || sides.size > 1 || places[0] !== places[1] || field.within || field.under)
    return false;
  const rows = other.rows.map((position) => tree.nodes[position]!);
  const rowOf = (position: number): number => firstFrom(rows, position + 1);
  const filled = new Map(matches.map((match) => [rowOf(match.index), match]));
  const isSecondValue = (position: number): boolean => {
    const [own, node] = [filled.get(rowOf(position)), tree.nodes[position]!];
    return !!own && !contains(own, node) && !contains(node, own);
  };
  return !filled.has(rowOf(clicked)) && !other.matches.some(isSecondValue);
}

/** The earlier column of the same type that has no value in the clicked row, widened to take this one. */
function widenedEarlier(tree: Tree, text: string, other: Picked, clicked: number): Understood | undefined {
  const candidates = (other.record?.fields ?? []).filter(
    (field) =>
      field !== other.field &&
      !field.required &&
      field.type &&
      field.type === other.field.type &&
      !field.transforms &&
      !field.minus &&
      !field.plus,
  );
  const all = candidates.length ? fieldMatches(tree, JSON.parse(text) as FactpinDefinition) : undefined;
  for (const field of candidates.toReversed()) {
    const matches = all!.get(field.id) ?? [];
    if (!fillsGap(tree, field, matches, other, clicked)) continue;
    // The column may have been widened before, so each look that it has is an example.
    const looks = new Map(matches.map((each) => [`${each.name} ${attributeOf(each, 'class')}`, each.index]));
    const examples = [...[...looks.values()].slice(0, PICKING.mostExamples), clicked];
    const widened = understood(
      tree,
      { before: text, examples, rejected: [], attribute: field.attribute, replaces: field.id },
      'example',
    );
    if (widened instanceof Unresolved) continue;
    if (widened.picked.matches.length > matches.length && widened.picked.field.type === field.type)
      return widened;
  }
  return undefined;
}

function twinOf({ definition, record, field }: Picked): FactpinField | undefined {
  const source = ({ selector, column, within, under, attribute, pattern }: FactpinField): string =>
    JSON.stringify([[selector].flat()[0], column, within, under, attribute, pattern]);
  return (record ?? definition).fields?.find((each) => each !== field && source(each) === source(field));
}

/** `text` is the definition as it stands, with the current column in it. */
export function understandClick(
  tree: Tree,
  text: string,
  current: ColumnPick<number> | undefined,
  { node, as, ...reading }: Click<number>,
): Understood | Unresolved {
  const fresh = (): Understood | Unresolved => {
    const column = understood(tree, { before: text, examples: [node], rejected: [], ...reading }, 'column');
    const twin = column instanceof Unresolved ? undefined : twinOf(column.picked);
    return twin ? new Unresolved('picked_already', `That is the column “${twin.id}” already.`) : column;
  };
  const orEarlier = (column: Understood | Unresolved): Understood | Unresolved =>
    column instanceof Unresolved || as === 'column' || reading.part
      ? column
      : (widenedEarlier(tree, text, column.picked, node) ?? column);
  const known = current?.examples.length && as !== 'column' && understood(tree, current, 'column');
  if (!known || known instanceof Unresolved) return orEarlier(fresh());

  const { examples, rejected } = current;
  const holdsClick = (position: number): boolean => contains(tree.nodes[position]!, tree.nodes[node]!);
  if (rejected.some(holdsClick))
    return understood(
      tree,
      { ...current, rejected: rejected.filter((each) => !holdsClick(each)) },
      'example',
    );
  const isMatch = known.picked.matches.some(holdsClick);
  if (isMatch && reading.part && !current.part)
    return understood(
      tree,
      { ...current, examples: [...new Set([node, ...examples])], part: reading.part },
      'part',
    );
  if (reading.part) return fresh();
  if (isMatch && (known.picked.field.within || known.picked.field.under))
    return new Unresolved('picked_already', `That is the column “${known.picked.field.id}” already.`);
  if (isMatch) {
    const others = examples.filter((each) => !holdsClick(each));
    return others.length
      ? understood(tree, { ...current, examples: others, rejected: [...rejected, node] }, 'rejected')
      : new Unresolved(
          'only_example',
          'This is the column’s own example. Choose Undo to take the column away.',
        );
  }
  const added = (): Understood | Unresolved =>
    understood(tree, { ...current, examples: [...examples, node] }, 'example');
  if (as === 'example') return added();
  const column = fresh();
  if (column instanceof Unresolved) return column;
  const { field, record, matches } = known.picked;
  const isSameColumn =
    record && known.picked.rows[0] === column.picked.rows[0]
      ? fillsGap(
          tree,
          field,
          matches.map((position) => tree.nodes[position]!),
          column.picked,
          node,
        )
      : isMissedRow(tree, known.picked, column.picked, node);
  if (!isSameColumn) return orEarlier(column);
  const joined = added();
  return joined instanceof Unresolved ? column : joined;
}
