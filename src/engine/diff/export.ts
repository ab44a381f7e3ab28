// A diff as a file: one row for each field of each record that changed.
import type { Diff, FieldState, RecordName } from './diff.ts';
import { type ExportFormat, exportWorkbook, jsonBlob } from '../export/export.ts';
import { describeLocation } from '../export/run-sheets.ts';
import type { SheetCell, SheetColumn } from '../export/sheet.ts';

const KINDS = [
  ['added', 'added'],
  ['removed', 'removed'],
  ['changed', 'changed'],
  ['notSeen', 'not seen'],
] as const;

const DETAILS = ['currency', 'problem', 'quote', 'place', 'url', 'time'];

const COLUMNS: SheetColumn[] = [
  // The rows of one record share a number, which is all that groups them where there is no key.
  { name: 'number', type: 'integer' },
  ...['change', 'record', 'key', 'within', 'field', 'before', 'after']
    .concat(DETAILS.flatMap((detail) => [`before_${detail}`, `after_${detail}`]))
    .map((name): SheetColumn => ({ name, type: 'string' })),
];

/** The value, then the details in their order. */
function cellsOf(state: FieldState | null): SheetCell[] {
  if (!state) return [null, ...DETAILS.map(() => null)];
  const { type, value, currency, problem, evidences } = state;
  const [first] = evidences;
  return [
    { type, value },
    currency ?? null,
    problem ? `${problem.state}: ${problem.reason}` : null,
    evidences.map(({ wording }) => wording).join(' … ') || null,
    describeLocation(first?.location) || null,
    first?.url ?? null,
    first?.observedAt ?? null,
  ];
}

const placeOf = (input: string | undefined, parents: RecordName[]): string | null =>
  [input ?? [], parents.map(({ record, key }) => (key === null ? record : `${record} ${key}`))]
    .flat()
    .join(' / ') || null;

function* changeRows(diff: Diff): Generator<SheetCell[]> {
  let number = 0;
  for (const [kind, label] of KINDS) {
    for (const { record, key, parents, input, fields } of diff[kind]) {
      const head = [String(++number), label, record, key, placeOf(input, parents)];
      const filled = fields.filter(({ before, after }) =>
        [before, after].some((side) => side?.value ?? side?.problem),
      );
      if (filled.length === 0) yield head;
      for (const { field, before, after } of filled) {
        const later = cellsOf(after);
        yield [...head, field, ...cellsOf(before).flatMap((cell, index) => [cell, later[index]!])];
      }
    }
  }
}

export async function exportChanges(diff: Diff, format: ExportFormat, region?: string): Promise<Blob> {
  if (format === 'json') return jsonBlob(diff);
  const verdicts = [
    ['Records', KINDS.map(([kind, label]) => `${diff[kind].length} ${label}`).join(', ')],
    ...(diff.notes ?? []).map((note) => ['Note', note]),
  ] as [string, string][];
  return exportWorkbook(
    { tables: [{ name: 'Changes', columns: COLUMNS, rows: changeRows(diff) }], verdicts },
    format,
    { region },
  );
}
