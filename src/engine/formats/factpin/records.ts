// Walks over the records of a definition, and those inside them.
import type { FactpinDefinition, FactpinRecord } from './schema.ts';

type Branch = Pick<FactpinDefinition, 'records'>;

export function recordsIn({ records = [] }: Branch): FactpinRecord[] {
  return records.flatMap((record) => [record, ...recordsIn(record)]);
}

export function mapRecords<Own extends Branch>(
  branch: Own,
  change: (record: FactpinRecord) => FactpinRecord,
): Own {
  const { records } = branch;
  return records
    ? { ...branch, records: records.map((record) => change(mapRecords(record, change))) }
    : branch;
}
