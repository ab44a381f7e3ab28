// The read, capture, transform and convert steps, for one field over all the records of a page.
import { FORM_VALUE_STEP } from '../tree/path.ts';
import { Unresolved } from '../refusal.ts';
import { isBlank } from '../tree/spaces.ts';
import { addDecimals, negated } from '../values/numbers/decimal.ts';
import { readAmounts } from './amounts.ts';
import type { Evidence } from './batch.ts';
import type { Page } from './page.ts';
import type { ConversionInput, FieldPlan, NoValue, TextMatch, Scope, FieldSource } from './plan.ts';

/** A value as one capture gave it. */
export interface Observation extends ConversionInput {
  /** The capture as it entered the transforms; `text` is what they, and then the conversion, made of it. */
  rawInput: string | undefined;
  currency: string | undefined;
  evidences: Evidence[];
}

export type Observed = Observation[] | NoValue;

function error({ code, reason }: Pick<Unresolved, 'code' | 'reason'>, evidences: Evidence[]): NoValue {
  return { state: 'error', code, reason, evidences };
}

const INTERRUPTED = new Unresolved('hidden_text', 'Hidden text stands in the middle of the value.');
const WITHHELD = new Unresolved(
  'withheld',
  'The form field holds what passes for a card number, which is never stored. Read it where the page prints it.',
);
/** The snapshot has dots for its digits, which are no value. */
const isCardNumber = (text: string, evidences: Evidence[]): boolean =>
  text.includes('•') &&
  /(?:•[ -]?){14}/.test(text) &&
  evidences.some(({ location }) => location?.nodePath?.endsWith(FORM_VALUE_STEP));

const GARBLED = new Unresolved(
  'bad_encoding',
  'The value holds a byte that is not valid in the file’s encoding. Read the file in another encoding, or mend it.',
);
const EMPTIED = new Unresolved('empty_value', 'The transforms left nothing of the text.');

function observe(
  page: Page,
  field: FieldPlan,
  reading: TextMatch,
  start: number,
  end: number,
): Observation | NoValue | undefined {
  const rawInput = reading.words.text.slice(start, end);
  if (isBlank(rawInput)) return undefined;
  const evidences = page.cite(reading, start, end);
  if (field.unbroken && evidences.length > 1) return error(INTERRUPTED, evidences);
  // A stray byte right beside a captured value may have been a digit of it.
  if (
    page.tree.snapshot.hasStrayBytes &&
    reading.words.text.slice(Math.max(start - 1, 0), end + 1).includes('\ufffd')
  )
    return error(GARBLED, evidences);
  if (isCardNumber(rawInput, evidences) && !page.isVersion1) return error(WITHHELD, evidences);
  const baseUrl = page.baseUrlAt(reading.target.node);
  let text = rawInput;
  // A number picked out of a sentence was written for people, wherever the sentence is kept.
  let machine = !!reading.machine && rawInput.length === reading.words.text.length;
  for (const transform of field.transforms) {
    const result = transform.apply(text, { baseUrl });
    if (result instanceof Unresolved) return error(result, evidences);
    text = result;
    machine ||= !!transform.machine;
  }
  if (text !== rawInput && isBlank(text)) return error(EMPTIED, evidences);
  if (field.isEmpty?.(text)) return undefined;
  const completed = field.complete?.(page, reading, text);
  if (completed instanceof Unresolved) return error(completed, evidences);
  const { mark } = reading;
  if (completed) evidences.push(...completed.evidences);
  if (mark) evidences.push(...page.cite(mark, 0, mark.markLength));
  return {
    text: completed?.text ?? text,
    mark: mark?.words.text.slice(0, mark.markLength).trim(),
    machine,
    baseUrl,
    rawInput: reading.raw === undefined ? rawInput : (reading.raw ?? undefined),
    currency: undefined,
    evidences,
  };
}

function observeAll(page: Page, field: FieldPlan, readings: readonly TextMatch[]): Observed {
  // The usual case, without the lists that the others need.
  if (readings.length === 1 && !field.capture) {
    const observation = observe(page, field, readings[0]!, 0, readings[0]!.words.text.length);
    return !observation ? [] : 'state' in observation ? observation : [observation];
  }
  const observations: Observation[] = [];
  for (const reading of readings) {
    const { text } = reading.words;
    for (const { start, end } of field.capture?.pattern.captures(text, field.capture.group) ?? [
      { start: 0, end: text.length },
    ]) {
      const observation = observe(page, field, reading, start, end);
      if (!observation) continue;
      if ('state' in observation) return observation;
      if (field.cardinality === 'first') return [observation];
      observations.push(observation);
    }
  }
  if (field.cardinality !== 'single' || observations.length < 2) return observations;
  const reason = `One value was expected, but ${observations.length} were found.`;
  return error(
    { code: 'several_values', reason },
    observations.flatMap((observation) => observation.evidences),
  );
}

function convert(page: Page, field: FieldPlan, column: Observed[]): Observed[] {
  if (!field.convert) return column;
  const inputs: Observation[] = [];
  for (const observed of column)
    if (Array.isArray(observed)) for (const observation of observed) inputs.push(observation);
  const results = field.convert(inputs, page);
  let next = 0;
  return column.map((observed) => {
    if (!Array.isArray(observed)) return observed;
    let problem: NoValue | undefined;
    for (const observation of observed) {
      const result = results[next++]!;
      if (result instanceof Unresolved) {
        problem ??= error(result, observation.evidences);
      } else {
        observation.text = result.value;
        observation.currency = result.currency;
      }
    }
    return problem ?? observed;
  });
}

interface ObservedColumn {
  column: Observed[];
  fallback: boolean;
}

/** By the first of the sources that gives a value in any scope. */
function observeBy(
  sources: readonly FieldSource[],
  page: Page,
  field: FieldPlan,
  scopes: readonly (Scope | undefined)[],
): ObservedColumn {
  const columnBy = (source: FieldSource): Observed[] => {
    const found = scopes.map((scope) => source(page, scope));
    const column = (field.amount ? readAmounts(page, scopes, found, field.amount) : found).map((readings) =>
      Array.isArray(readings) ? observeAll(page, field, readings) : readings,
    );
    return convert(page, field, column);
  };
  let first: Observed[] | undefined;
  for (const source of sources) {
    const column = columnBy(source);
    if (column.some((observed) => Array.isArray(observed) && observed.length > 0))
      return { column, fallback: !!first };
    first ??= column;
  }
  return { column: first!, fallback: false };
}

function combined(sum: Observed, term: Observed, isSubtracted: boolean): Observed {
  if (!Array.isArray(sum)) return sum;
  if (!Array.isArray(term)) return term;
  const signed = isSubtracted ? term.map((each) => ({ ...each, text: negated(each.text) })) : term;
  if (!sum.length || !term.length) return [...sum, ...signed];
  const all = [...sum, ...term];
  const currencies = [...new Set(all.flatMap(({ currency }) => currency ?? []))];
  if (currencies.length > 1) {
    const reason = `Amounts in ${currencies.join(' and ')} cannot be made one.`;
    return error(
      { code: 'mixed_currencies', reason },
      all.flatMap(({ evidences }) => evidences),
    );
  }
  // Several readings of one part give several sums, which the field's cardinality then judges.
  const pairs = [...sum.map((one) => [one, signed[0]!]), ...signed.slice(1).map((other) => [sum[0]!, other])];
  return pairs.map((pair) => {
    // The other side often shows 0.00, which is not where the value is.
    const [main, rest] = (/[1-9]/.test(pair[0]!.text) ? pair : pair.toReversed()) as [
      Observation,
      Observation,
    ];
    const evidences = [...main.evidences, ...rest.evidences];
    return { ...main, text: addDecimals(main.text, rest.text), currency: currencies[0], evidences };
  });
}

function inVersion1({
  isEmpty: _isEmpty,
  amount: _amount,
  complete: _complete,
  ...field
}: FieldPlan): FieldPlan {
  const sources = field.sources.map((source): FieldSource => (page, scope) => {
    const found = source(page, scope);
    return Array.isArray(found)
      ? found.map((each) => ({ ...each, words: each.words.unraised ?? each.words }))
      : found;
  });
  return { ...field, sources };
}

/** What the field finds in each scope. */
export function observeColumn(
  page: Page,
  field: FieldPlan,
  scopes: readonly (Scope | undefined)[],
): ObservedColumn {
  if (page.isVersion1) field = inVersion1(field);
  let { column, fallback } = observeBy(field.sources, page, field, scopes);
  for (const { sources, isSubtracted } of field.amount?.terms ?? []) {
    const term = observeBy(sources, page, field, scopes);
    column = column.map((sum, at) => combined(sum, term.column[at]!, isSubtracted));
    fallback ||= term.fallback;
  }
  return { column, fallback };
}
