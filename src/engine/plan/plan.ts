/**
 * The plan is what every format compiles to. A record locates scopes; a field, in each scope of its record,
 * reads text, captures from it, transforms, converts and checks it. `evaluate.ts` runs these steps.
 */
import type { ResolutionCode } from '../codes.ts';
import type { Unresolved } from '../refusal.ts';
import type { Quote } from '../tree/mapped-text.ts';
import type { Target } from '../tree/path.ts';
import type { ElementNode, Tree } from '../tree/tree.ts';
import type { Typed } from '../values/convert.ts';
import type { Pattern } from '../values/patterns/pattern.ts';
import type { Transform } from '../values/transforms.ts';
import type { Batch, Column, Evidence, Location, ResolutionState } from './batch.ts';
import type { ValueType } from '../values/value.ts';
import type { Condition } from './condition.ts';
import type { JsonEntry } from './sources/json-source.ts';
import type { Page } from './page.ts';
import type { TableRow } from './sources/table-source.ts';

/** Normalized text, with a map from any span of it back to the raw text. */
export interface QuotableText {
  text: string;
  /** Where some digits are raised: the same words with all of them on the line. */
  unraised?: QuotableText;
  quotes(start: number, end: number): (Quote | { wording: string; offset?: undefined })[];
}

/** A text that a field has read, and where. */
export interface TextMatch {
  words: QuotableText;
  target: Target;
  /** More to say about the place: a JSON pointer, or a table cell's coordinates. */
  location?: Location;
  /** What to report as the raw input where that is not the capture; null for none. */
  raw?: string | null;
  /** Written for programs, so a number in it ignores the locale. */
  machine?: boolean;
  /** The sign of an amount, where that is printed apart from it. */
  mark?: TextMatch;
  /** Of a mark: it is only this many characters of the text. */
  markLength?: number;
}

/** Why there is no value. */
export interface NoValue {
  state: ResolutionState;
  code: ResolutionCode;
  reason: string;
  evidences?: Evidence[];
}

/** Where one record stands. */
export interface Scope {
  node: ElementNode;
  row?: TableRow;
  json?: JsonEntry;
  /** Names the record. Scopes of one name are one record, and what is read in them is pooled. */
  group?: string;
  /** Known before anything is read: the record's fields have this in place of a value. */
  problem?: NoValue;
}

/** One way to find a field's text. `scope` is undefined for a field of the whole page. */
export type FieldSource = (page: Page, scope: Scope | undefined) => TextMatch[] | NoValue;

export interface RecordPlan {
  name: string;
  parent: RecordPlan | null;
  /** Alternatives, as a field's sources are: a later one serves when the earlier ones find nothing at all. */
  locators: Locator[];
  required: boolean;
  /** Whether its table has a header that no field reads, and that would be reported once a row fills it. */
  hasBlankColumn?: (page: Page) => boolean;
  /** What resolutions about the record as a whole are filed under, where that is not its name. */
  reportAs?: { field: string; ruleId: string; label: string };
}

/** A failure among the scopes is reported, and the other scopes are still read. */
export type Locator = (page: Page, parent: Scope | undefined) => (Scope | Unresolved)[];

export interface ConversionInput {
  text: string;
  machine: boolean;
  baseUrl: string;
  mark?: string;
}

/** What besides its own text makes an amount. */
export interface AmountPlan {
  /** Where its mark is. Without this, a mark is looked for right beside it. */
  sign?: FieldSource;
  /** Whether a price that is struck through is wanted. Without this, it is if the column has no others. */
  struck?: boolean;
  /** Further amounts that are added to it or taken from it, such as a Debit column. */
  terms: { sources: FieldSource[]; isSubtracted: boolean }[];
}

export interface FieldPlan {
  id: string;
  /** What the field's own resolutions are filed under, where that is not its id. */
  ruleId?: string;
  record: RecordPlan | null;
  /** A later one is used only when the earlier ones give a value in no record of the page. */
  sources: FieldSource[];
  /** For a field that is read in headings: the one that is open at the end of the list. */
  lastHeading?: (tree: Tree, lastRow: ElementNode) => ElementNode | undefined;
  capture?: { pattern: Pattern; group: 'value' | 1 };
  /** Refuse a capture that hidden text interrupts, where the default is to quote its parts. */
  unbroken?: boolean;
  transforms: Transform[];
  type: ValueType;
  /** Whether the transformed text stands for no value. */
  isEmpty?: (text: string) => boolean;
  amount?: AmountPlan;
  /** Adds what the document says elsewhere, such as the year of a day, with the evidence for it. */
  complete?: (
    page: Page,
    match: TextMatch,
    text: string,
  ) => { text: string; evidences: Evidence[] } | Unresolved | undefined;
  /** Converts a whole column at once, since one value can show how the others are to be read. */
  convert?: (inputs: ConversionInput[], page: Page) => (Typed | Unresolved)[];
  /** Of several captures: `single` refuses them, `agree` wants them equal, and `list` keeps each. */
  cardinality: 'single' | 'agree' | 'first' | 'list';
  /** A JSON pointer into its record in the page's own data, for a value that the page does not show. */
  member?: string;
  /** What a data view knows the field by: its place in the row, and that with all that is made of the text there. */
  dataKeys?: () => { place: string; reading: string };
  key?: boolean;
  keyIsGuess?: boolean;
  /** A derived column. Its problems are reported elsewhere, so it reports none. */
  isDerived?: boolean;
  required: boolean | Condition;
  /** Where it is required, it is also absent from a page that has none of its records. */
  needsRecord?: boolean;
  /** The message for a missing required value, in place of the default one. */
  explainAbsence?: (page: Page) => string | undefined;
  when?: { condition: Condition; otherwise: 'not_applicable' | 'error' };
}

/** A problem with the result as a whole, filed under a field or a record. */
export interface ResolutionInput extends NoValue {
  field: string;
  ruleId?: string;
  groupKey?: string | null;
}

export interface Plan {
  /** In the order of the result. */
  fields: FieldPlan[];
  /** Each parent before its children. */
  records: RecordPlan[];
  columns: Column[];
  /** Says why this is not a page for the definition. Then nothing is read from it. */
  precondition?: (page: Page) => ResolutionInput | undefined;
  checks: Check[];
  parserVersion: string;
  configSchemaVersion: number;
  registryFingerprint: string;
}

export type Check = (
  result: Pick<Batch, 'facts' | 'resolutions' | 'records' | 'columns'>,
  page: Page,
) => ResolutionInput[];

function namesAround({ parent }: RecordPlan): string[] {
  return parent ? [...namesAround(parent), parent.name] : [];
}

/** One column a field; fields that share an id and a record share it. */
export function columnsOf(fields: readonly FieldPlan[]): Column[] {
  const columns = new Map<string, Column>();
  for (const { id, record, type, cardinality, key, keyIsGuess } of fields) {
    columns.set(JSON.stringify([id, record?.name]), {
      id,
      record: record?.name ?? null,
      ...(record?.parent && { within: namesAround(record) }),
      type,
      ...(cardinality === 'list' && { list: true }),
      ...(key && { key: true }),
      ...(keyIsGuess && { keyIsGuess }),
    });
  }
  return [...columns.values()];
}
