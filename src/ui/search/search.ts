// The rows of a stored run as the user has searched, filtered and sorted them. The Worker does the looking.
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { Filter, Query } from '../../engine/history/query.ts';
import type { RunHeader } from '../../model/run-header.ts';
import { ask } from '../extension.ts';
import { blockReader, sourcesOfRun } from '../verdict/stored-run.ts';
import type { TableSource } from '../table/source.ts';

/** Keystrokes closer together than this are one search. */
const TYPING_MS = 150;

export interface Search {
  sources: TableSource[];
  busy: boolean;
  error?: unknown;
  queryOf(table: TableSource): Query;
  change(table: TableSource, change: Partial<Query>): void;
  /** The number of its rows with nothing left out. */
  totalOf(table: TableSource): number;
}

const EVERYTHING: Query = { text: '' };

export const needsValue = ({ test }: Filter): boolean => test !== 'empty' && test !== 'problem';

async function found(
  runId: string,
  whole: TableSource,
  { text, filter: typed, sort }: Query,
): Promise<TableSource> {
  const filter = typed && (typed.value.trim() || !needsValue(typed)) ? typed : undefined;
  if (!text.trim() && !filter && !sort) return whole;
  const find = (start: number, end: number) =>
    ask('findRows', { runId, table: whole.name, query: { text, filter, sort }, start, end });
  const { count } = await find(0, 0);
  const read = blockReader(async (start, end) => (await find(start, end)).rows);
  return { ...whole, count, read, whyEmpty: 'No row fits the search.' };
}

export function useSearch(run: RunHeader): Search {
  const whole = useMemo(() => sourcesOfRun(run), [run]);
  const [queries, setQueries] = useState(new Map<string | null, Query>());
  const [answer, setAnswer] = useState<{ to: unknown; sources: TableSource[]; error?: unknown }>();
  const queryOf = ({ name }: TableSource): Query => queries.get(name) ?? EVERYTHING;
  useEffect(() => {
    if (!queries.size) return;
    let wanted = true;
    const settle = (sources: TableSource[], error?: unknown): unknown =>
      wanted && setAnswer({ to: queries, sources, error });
    const timer = setTimeout(() => {
      const finding = Promise.all(whole.map((source) => found(run.id, source, queryOf(source))));
      finding.then(settle, (error: unknown) => settle(whole, error));
    }, TYPING_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [whole, queries]);
  return {
    sources: answer?.sources ?? whole,
    busy: queries.size > 0 && answer?.to !== queries,
    error: answer?.error,
    queryOf,
    change: (table, change) =>
      setQueries((known) =>
        new Map(known).set(table.name, { ...(known.get(table.name) ?? EVERYTHING), ...change }),
      ),
    totalOf: (table) => whole.find(({ name }) => name === table.name)!.count,
  };
}
