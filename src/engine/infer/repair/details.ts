// Repairs of a definition's detail pages, each kind of which is repaired as a definition of its own.
import { detailStage } from '../../formats/factpin/paging.ts';
import type { FactpinDefinition, FactpinRecord } from '../../formats/factpin/schema.ts';
import type { PagePair } from './controls.ts';
import { proposeRepairs, type Repair, type Repairs } from './repair.ts';

type Follow = NonNullable<FactpinRecord['follow']>;

/** `pairs` has, for each stage of the run, a few pages that both runs have read. */
export function repairDetails(
  definition: FactpinDefinition,
  pairs: ReadonlyMap<string, readonly PagePair[]>,
): Repairs {
  const repairs: Repair[] = [];
  const { locale, namespaces } = definition;

  function inFollow({ field, follow, paging, ...content }: Follow, owner: string, depth: number): Follow {
    let own: FactpinDefinition = { factpin: 1, locale, namespaces, ...content };
    // An optional value may be on only some of the pages.
    for (const { old, now } of (own.fields ?? own.records)
      ? (pairs.get(detailStage(owner, depth)) ?? [])
      : []) {
      const found = proposeRepairs(own, old, now);
      own = found?.definition ?? own;
      repairs.push(
        ...(found?.repairs.map((each) => ({ ...each, part: `${each.part}, on the linked page` })) ?? []),
      );
    }
    const { factpin: _factpin, locale: _locale, namespaces: _namespaces, ...repaired } = own;
    const records = repaired.records?.map((record) => inRecord(record, depth + 1));
    return { field, ...repaired, paging, records, follow: follow && inFollow(follow, owner, depth + 1) };
  }

  function inRecord(record: FactpinRecord, depth: number): FactpinRecord {
    const records = record.records?.map((inner) => inRecord(inner, depth));
    return { ...record, records, follow: record.follow && inFollow(record.follow, record.name, depth) };
  }

  const records = definition.records?.map((record) => inRecord(record, 0));
  return { repairs, definition: repairs.length ? { ...definition, records } : definition };
}
