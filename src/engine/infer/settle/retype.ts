// The types of a record's columns, from the texts of all pages.
import type { FactpinField } from '../../formats/factpin/schema.ts';
import { isEmptyMark, isPlaceholder } from '../../values/classify.ts';
import { compilePattern } from '../../values/patterns/pattern.ts';
import { typeColumns } from '../columns/column-types.ts';
import { placeOf } from './fields.ts';

export interface SeenColumn {
  field: FactpinField;
  /** As the pages have them. */
  texts: string[];
  /** How many of them the first page has. */
  onFirstPage: number;
  isNew: boolean;
  /** Some text did not fit its type. */
  hasMisfits: boolean;
}

export interface Languages {
  page?: string;
  /** The definition's `locale`. */
  written?: string;
}

/** What inference makes of each column's texts, and which of them it would ask about. */
function guess(
  columns: readonly SeenColumn[],
  textsOf: (column: SeenColumn) => string[],
  { page, written }: Languages,
): { fields: FactpinField[]; asked: Set<string> } {
  const untyped = columns.map((column) => ({
    field: placeOf(column.field),
    values: textsOf(column),
    machine: column.field.attribute === 'content' || column.field.attribute === 'datetime',
  }));
  // The definition's locale may be the very guess that was wrong, so it has no say.
  const { locale, questions } = typeColumns(
    untyped.filter(({ values }) => values.length),
    page,
  );
  for (const { field } of untyped) {
    if (field.type && locale !== written) field.locale ??= locale;
    if (field.locale === written || field.locale === undefined) delete field.locale;
  }
  return { fields: untyped.map(({ field }) => field), asked: new Set(questions.map(({ field }) => field)) };
}

function matching({ pattern }: FactpinField, texts: string[]): string[] {
  if (pattern === undefined) return texts;
  const compiled = compilePattern(pattern);
  return texts.filter((text) => compiled.test(text));
}

/** Whether the column is to be typed again. A type or a pattern that fits all its texts stays, whoever chose it. */
function isOpen(column: SeenColumn, languages: Languages): boolean {
  const { field, texts, onFirstPage, isNew, hasMisfits } = column;
  if (field.type === 'url' || field.type === 'boolean') return false;
  if (isNew) return true;
  if (field.pattern === undefined && !field.transforms) {
    if (field.type) return hasMisfits;
    if (!onFirstPage) return texts.length > 0;
    // A later page may answer what the first left in doubt, such as which of two numbers is the day.
    return (
      texts.length > onFirstPage &&
      guess([column], () => texts.slice(0, onFirstPage), languages).asked.size > 0
    );
  }
  const fitting = matching(field, texts);
  if (!hasMisfits && fitting.length === texts.length) return false;
  // A pattern that inference would not have written is the author's, who may mean it to pass over some texts.
  return [fitting, texts.slice(0, onFirstPage)].some(
    (some) => guess([column], () => some, languages).fields[0]!.pattern === field.pattern,
  );
}

/** A column of words may show its first dash or NULL on a later page. */
function withLaterEmptyMarks({ field, texts, onFirstPage }: SeenColumn): FactpinField {
  const known = new Set([...(field.empty ?? []), ...texts.slice(0, onFirstPage)]);
  const marks = new Set(texts.filter((text) => isEmptyMark(text) && !known.has(text)));
  if (field.type || !marks.size) return field;
  const { required: _required, ...optional } = field;
  return { ...optional, empty: [...(field.empty ?? []), ...marks] };
}

/** As inference has it, a column gets a type only if all its values have it. */
export function retype(columns: readonly SeenColumn[], languages: Languages): FactpinField[] {
  const open = new Set(columns.filter((column) => isOpen(column, languages)));
  // The typed columns have a say, as they show how the page writes numbers and dates.
  const heard = columns.filter((column) => open.has(column) || (open.size > 0 && column.field.type));
  const { fields } = guess(heard, ({ texts }) => texts, languages);
  return columns.map((column) => {
    const { type: _type, locale: _locale, ...asText } = column.field;
    if (!open.has(column)) return column.hasMisfits ? asText : withLaterEmptyMarks(column);
    const guessed = fields[heard.indexOf(column)]!;
    const isSame =
      (['type', 'pattern', 'locale'] as const).every((key) => guessed[key] === column.field[key]) &&
      String(guessed.empty) === String(column.field.empty);
    // A pattern that passes over "On request" leaves those rows without a value.
    if (matching(guessed, column.texts).length < column.texts.length || column.texts.some(isPlaceholder))
      delete guessed.required;
    if (!isSame) return guessed;
    return column.hasMisfits ? asText : column.field;
  });
}
