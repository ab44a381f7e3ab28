// Many charts get one list of values for each series, and one of labels. Such lists of equal length are made records.
import { groupBy } from '../../grouping.ts';
import type { JsonNode } from '../../values/json.ts';
import { recordsAt } from './paging.ts';
import { childrenOf, escaped, RecordList, responseOf, type Response } from './records.ts';

const LEAST_VALUES = 3;
/** A longer list of objects is one of records, and not of series. */
const MAX_SERIES = 12;

function scalarLists(node: JsonNode, pointer: string): [pointer: string, values: JsonNode[]][] {
  if (node.kind === 'array' && node.items.every((item) => 'text' in item))
    return node.items.length < LEAST_VALUES ? [] : [[pointer, node.items]];
  if (
    node.kind === 'array' &&
    (node.items.length > MAX_SERIES || node.items.some(({ kind }) => kind !== 'object'))
  )
    return [];
  return [...childrenOf(node)].flatMap(([name, child]) =>
    scalarLists(child, `${pointer}/${escaped(String(name))}`),
  );
}

/** Each member is named by the pointer of its list, less the first slash. */
export function listOfColumns({ url, text, root }: Response): RecordList | undefined {
  const [columns] = [...groupBy(scalarLists(root, ''), ([, values]) => values.length).values()]
    .filter(({ length }) => length > 1)
    .sort((a, b) => b.length * b[0]![1].length - a.length * a[0]![1].length);
  const records = columns?.[0]![1].map((_, at) => {
    const members = columns.map(
      ([pointer, values]) =>
        `${JSON.stringify(pointer.slice(1))}:${text.slice(values[at]!.start, values[at]!.end)}`,
    );
    return `{${members.join()}}`;
  });
  const made = records && responseOf(url, `[${records.join()}]`);
  return made && new RecordList('', true).add(made, recordsAt(made, '')!);
}
