// How a bundled batch differs from the one that its page gives, in sentences that name the row and the field.
import type { Batch, Fact, Resolution } from '../plan/batch.ts';

const SHOWN_LENGTH = 80;

/** As JSON would compare them, whatever the order of the keys. */
export function isSame(a: unknown, b: unknown): boolean {
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return a === b;
  const [left, right] = [a as Record<string, unknown>, b as Record<string, unknown>];
  for (const key in left) if (!isSame(left[key], right[key])) return false;
  for (const key in right) if (right[key] !== undefined && left[key] === undefined) return false;
  return true;
}

export const quoted = (text: string): string =>
  `"${text.length > SHOWN_LENGTH ? `${text.slice(0, SHOWN_LENGTH)}…` : text}"`;

/** Such as `order A-17, total`. */
export function namerOf(...batches: Batch[]): (group: string | null | undefined, field?: string) => string {
  let labels: Map<string, string> | undefined;
  return (group, field) => {
    labels ??= new Map(
      batches.flatMap(({ records }) =>
        records.map(({ id, name, key }, at) => [id, `${name} ${key ?? `#${at + 1}`}`]),
      ),
    );
    return [group && (labels.get(group) ?? `record ${group}`), field].filter(Boolean).join(', ');
  };
}

/** Pairs the items that have one name. Where a name is repeated, they pair up in order. */
function* pairs<T>(held: T[], given: T[], nameOf: (item: T) => string): Generator<[T?, T?]> {
  const waiting = new Map<string, T[]>();
  for (const item of given.toReversed())
    (waiting.get(nameOf(item)) ?? waiting.set(nameOf(item), []).get(nameOf(item))!).push(item);
  for (const item of held) yield [item, waiting.get(nameOf(item))?.pop()];
  for (const items of waiting.values()) for (const item of items) yield [undefined, item];
}

const quoteValue = ({ value, currency }: Fact): string => quoted(currency ? `${value} ${currency}` : value);

function factDifference(held: Fact | undefined, given: Fact | undefined): string | undefined {
  if (!held) return `the page gives ${quoteValue(given!)}, which the bundle leaves out`;
  if (!given) return `the bundle says ${quoteValue(held)}, which the page does not give`;
  if (held.value !== given.value || held.currency !== given.currency)
    return `the bundle says ${quoteValue(held)}, but the page gives ${quoteValue(given)}`;
  return isSame(held, given) ? undefined : `the evidence for ${quoteValue(held)} is not what the page gives`;
}

/** A reason may name a line and column of text that was blanked. */
const withoutReason = (resolution: Resolution): object => ({ ...resolution, reason: undefined });

function* rowDifferences(held: Batch, given: Batch): Generator<string> {
  const name = namerOf(given, held);
  const unpaired = new Set<string | null | undefined>();
  for (const [ours, theirs] of pairs(held.records, given.records, ({ id }) => id)) {
    const { id } = (ours ?? theirs)!;
    if (!ours || !theirs) unpaired.add(id);
    if (!ours) yield `${name(id)}: the page gives this record, which the bundle leaves out.`;
    else if (!theirs) yield `${name(id)}: the page gives no such new record.`;
    else if (!isSame(ours, theirs)) yield `${name(id)}: its name, key or parent is not what the page gives.`;
  }
  for (const [ours, theirs] of pairs(
    held.facts,
    given.facts,
    ({ groupKey, field }) => `${groupKey}\0${field}`,
  )) {
    const { groupKey, field } = (ours ?? theirs)!;
    const difference = !unpaired.has(groupKey) && factDifference(ours, theirs);
    if (difference) yield `${name(groupKey, field)}: ${difference}.`;
  }
  for (const [ours, theirs] of pairs(held.resolutions, given.resolutions, ({ failureId }) => failureId)) {
    const { groupKey, field, reason } = (theirs ?? ours)!;
    if (unpaired.has(groupKey) || (ours && theirs && isSame(withoutReason(ours), withoutReason(theirs))))
      continue;
    const what = theirs
      ? 'the page gives a problem that the bundle does not'
      : 'the bundle has a problem that the page does not give';
    yield `${name(groupKey, field)}: ${what}. ${reason}`;
  }
}

function comparable(batch: Batch): Record<string, unknown> {
  return { ...batch, tokens: undefined, resolutions: batch.resolutions.map(withoutReason) };
}

export const isSameBatch = (held: Batch, given: Batch): boolean =>
  isSame(comparable(held), comparable(given));

export function* differences(held: Batch, given: Batch): Generator<string> {
  if (isSameBatch(held, given)) return;
  let named = false;
  for (const difference of rowDifferences(held, given)) {
    named = true;
    yield difference;
  }
  if (named) return;
  const [ours, theirs] = [comparable(held), comparable(given)];
  for (const key of Object.keys({ ...ours, ...theirs }))
    if (!isSame(ours[key], theirs[key])) yield `"${key}" is not what the page gives, or not in its order.`;
}
