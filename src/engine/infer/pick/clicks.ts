// What a click means while columns are being picked: a new column, one more example, or a match to leave out.
import type { FactpinDefinition, FactpinField } from '../../formats/factpin/schema.ts';
import { Unresolved } from '../../refusal.ts';
import { attributeOf, closest, contains, type Tree } from '../../tree/tree.ts';
import { firstFrom } from '../page-index/relations.ts';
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

/** Two values that share a row are two columns. Two that never do are one column, written in two ways. */
function isSameColumn(tree: Tree, current: Picked, other: Picked, clicked: number): boolean {
  const [example, node] = [tree.nodes[current.matches[0]!]!, tree.nodes[clicked]!];
  if (!current.record || current.record.name !== other.record?.name) {
    const [one, two] = [example, node].map((each) => closest(each, () => true)!);
    const isAlike = one!.name === two!.name && attributeOf(one!, 'class') === attributeOf(two!, 'class');
    // Outside the rows, the like of a match is a row that was missed.
    return !!current.record && !other.record && isAlike && one!.parent?.name === two!.parent?.name;
  }
  const rows = current.rows.map((position) => tree.nodes[position]!);
  const rowOf = (position: number): number => firstFrom(rows, position + 1);
  const filled = new Set(current.matches.map(rowOf));
  return !other.matches.some((position) => filled.has(rowOf(position)));
}

function twinOf({ definition, record, field }: Picked): FactpinField | undefined {
  const source = ({ selector, column, attribute, pattern }: FactpinField): string =>
    JSON.stringify([[selector].flat()[0], column, attribute, pattern]);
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
  const known = current?.examples.length && as !== 'column' && understood(tree, current, 'column');
  if (!known || known instanceof Unresolved) return fresh();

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
  if (column instanceof Unresolved || !isSameColumn(tree, known.picked, column.picked, node)) return column;
  const joined = added();
  return joined instanceof Unresolved ? column : joined;
}
