import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Filter } from '../../engine/history/query.ts';
import type { Column } from '../../engine/plan/batch.ts';
import { Button } from '../kit/button.tsx';
import { Failed } from '../kit/notice.tsx';
import { counted } from '../kit/wording.ts';
import { isNumeric } from '../table/cell-text.ts';
import type { TableSource } from '../table/source.ts';
import { needsValue, type Search } from './search.ts';
import './search.css';

interface Props {
  search: Search;
  source: TableSource;
}

type FilterKind = 'text' | 'number' | 'date';

const kindOf = (column: Column): FilterKind =>
  isNumeric(column) ? 'number' : column.type.startsWith('date') ? 'date' : 'text';

const ANY_KIND = { empty: 'is empty', problem: 'has a problem' };

/** The first of each is the default. */
const TESTS: Record<FilterKind, Partial<Record<Filter['test'], string>>> = {
  text: { contains: 'contains', is: 'is', isNot: 'is not', ...ANY_KIND },
  number: { atLeast: 'is at least', atMost: 'is at most', is: 'is', isNot: 'is not', ...ANY_KIND },
  date: { atLeast: 'is on or after', atMost: 'is on or before', is: 'is on', ...ANY_KIND },
};

const ORDERS: Record<FilterKind, [string, string]> = {
  text: ['A to Z', 'Z to A'],
  number: ['Lowest first', 'Highest first'],
  date: ['Earliest first', 'Latest first'],
};

function ColumnChoice(props: {
  label: string;
  none: string;
  columns: Column[];
  chosen?: number;
  onChoose: (column?: number) => void;
}): VNode {
  return (
    <select
      aria-label={props.label}
      value={props.chosen ?? ''}
      onChange={({ currentTarget: { value } }) => props.onChoose(value ? Number(value) : undefined)}
    >
      <option value="">{props.none}</option>
      {props.columns.map(({ id }, index) => (
        <option value={index}>{id}</option>
      ))}
    </select>
  );
}

function FilterLine({ search, source }: Props): VNode {
  const { filter } = search.queryOf(source);
  const set = (next?: Filter): void => search.change(source, { filter: next });
  const kindAt = (column: number): FilterKind => kindOf(source.columns[column]!);
  const begin = (column: number): Filter => ({
    column,
    test: Object.keys(TESTS[kindAt(column)])[0] as Filter['test'],
    value: '',
  });
  return (
    <div class="line">
      <span class="muted">Show</span>
      <ColumnChoice
        label="Filter by"
        none="All rows"
        columns={source.columns}
        chosen={filter?.column}
        onChoose={(column) => set(column === undefined ? undefined : begin(column))}
      />
      {filter && (
        <select
          aria-label="Condition"
          value={filter.test}
          onChange={({ currentTarget }) => set({ ...filter, test: currentTarget.value as Filter['test'] })}
        >
          {Object.entries(TESTS[kindAt(filter.column)]).map(([test, words]) => (
            <option value={test}>{words}</option>
          ))}
        </select>
      )}
      {filter && needsValue(filter) && (
        <input
          key={filter.column}
          aria-label="Value"
          type={kindAt(filter.column) as 'text'}
          step="any"
          onInput={({ currentTarget }) => set({ ...filter, value: currentTarget.value })}
          defaultValue={filter.value}
        />
      )}
    </div>
  );
}

function SortLine({ search, source }: Props): VNode {
  const { sort } = search.queryOf(source);
  const choose = (column?: number): void =>
    search.change(source, { sort: column === undefined ? undefined : { column, descending: false } });
  return (
    <div class="line">
      <span class="muted">Sort</span>
      <ColumnChoice
        label="Sort by"
        none="As on the page"
        columns={source.columns}
        chosen={sort?.column}
        onChoose={choose}
      />
      {sort && (
        <select
          aria-label="Order"
          value={Number(sort.descending)}
          onChange={({ currentTarget }) =>
            search.change(source, { sort: { ...sort, descending: currentTarget.value === '1' } })
          }
        >
          {ORDERS[kindOf(source.columns[sort.column]!)].map((words, index) => (
            <option value={index}>{words}</option>
          ))}
        </select>
      )}
    </div>
  );
}

/** `children` stand at the end of its line. */
export function SearchBar({ search, source, children }: Props & { children?: ComponentChildren }): VNode {
  const [open, setOpen] = useState(false);
  const { text, filter, sort } = search.queryOf(source);
  const total = search.totalOf(source);
  const hasRows = total > 1;
  return (
    <>
      <div class="line search-bar small">
        {hasRows && (
          <>
            <input
              class="grow"
              type="search"
              aria-label="Search the rows"
              placeholder="Search"
              value={text}
              onInput={({ currentTarget }) => search.change(source, { text: currentTarget.value })}
            />
            <Button
              small
              icon={search.busy ? 'wait' : 'filter'}
              label="Sort and filter"
              class={filter || sort ? 'in-use' : undefined}
              aria-expanded={open}
              onClick={() => setOpen(!open)}
            />
          </>
        )}
        {children}
      </div>
      {open && hasRows && (
        <div key={source.name} class="stack search-options small">
          <FilterLine search={search} source={source} />
          <SortLine search={search} source={source} />
        </div>
      )}
      <p class="search-count muted small" role="status">
        {source.count < total &&
          `${source.count.toLocaleString()} of ${counted(total, 'row')}. Exports have them all.`}
      </p>
      <Failed title="The rows could not be searched" error={search.error} />
    </>
  );
}

/** Each click goes on: ascending, descending, the page's order. The keyboard sorts from the search bar. */
export function SortHeader({
  search,
  table,
  column,
  index,
}: {
  search: Search;
  table: TableSource;
  column: Column;
  index: number;
}): VNode {
  const { sort } = search.queryOf(table);
  const own = sort?.column === index ? sort : undefined;
  const next = own?.descending ? undefined : { column: index, descending: !!own };
  return (
    <button
      type="button"
      class="sort-header clipped"
      tabIndex={-1}
      data-order={own && (own.descending ? '↓' : '↑')}
      onClick={() => search.change(table, { sort: next })}
    >
      {column.id}
    </button>
  );
}
