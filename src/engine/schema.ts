// Checks a definition against its schema, and turns the first fault into a refusal with its path.
import { closest } from 'fastest-levenshtein';
import { z } from 'zod';
import type { RefusalCode } from './codes.ts';
import { Refusal } from './refusal.ts';

// Compiling schemas with `new Function` is against the extension's content security policy.
z.config({ jitless: true });

type Issue = z.core.$ZodIssue;

export const NOTE_KEYS = ['$schema', '$comment'];

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A path as it is written in messages: `records[0].fields[2].type`. */
export function formatPath(path: readonly PropertyKey[]): string {
  return path
    .map((step, index) => (typeof step === 'number' ? `[${step}]` : `${index ? '.' : ''}${String(step)}`))
    .join('');
}

export function invalid(reason: string, place?: string): Refusal {
  return new Refusal('bad_definition', reason, place);
}

function withoutNotes(value: unknown, nullIsAbsent: boolean): unknown {
  if (Array.isArray(value)) return value.map((item) => withoutNotes(item, nullIsAbsent));
  if (!isObject(value)) return value;
  const kept = Object.entries(value).filter(
    ([key, member]) => !NOTE_KEYS.includes(key) && !(nullIsAbsent && member === null),
  );
  return Object.fromEntries(kept.map(([key, member]) => [key, withoutNotes(member, nullIsAbsent)]));
}

const shown = (value: unknown): string => JSON.stringify(value).slice(0, 80);

function wording(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'unrecognized_keys') {
    const known = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : [];
    const [key = ''] = issue.keys;
    const nearest = known.find((each) => each.toLowerCase() === key.toLowerCase()) ?? closest(key, known);
    return `Unknown key "${key}".${nearest ? ` The nearest known key is "${nearest}".` : ''}`;
  }
  if (issue.input === undefined) return 'This key is needed, but missing.';
  if (issue.code === 'invalid_type')
    return `Expected a value of type ${issue.expected}, but found ${shown(issue.input)}.`;
  if (issue.code === 'invalid_value')
    return `Expected ${issue.values.map(shown).join(' or ')}, but found ${shown(issue.input)}.`;
  if (issue.code === 'invalid_union' && typeof issue.discriminator === 'string' && isObject(issue.input)) {
    const found = issue.input[issue.discriminator];
    const known = ((issue.options ?? []) as unknown[]).map(shown).join(' or ');
    return `Expected ${known}, but ${found === undefined ? 'the key is missing' : `found ${shown(found)}`}.`;
  }
  return undefined;
}

/** Faults whose own message says only what is allowed. An address is not repeated: it may hold a password. */
function foundIn(issue: Issue): string {
  const { code, input } = issue;
  const saysNoValue =
    code === 'too_small' || code === 'too_big' || (code === 'invalid_format' && issue.format === 'regex');
  return saysNoValue && input && typeof input !== 'object'
    ? `${issue.message.endsWith('.') ? '' : '.'} Found ${shown(input)}.`
    : '';
}

/** A misspelt key also leaves the right one missing, and is the more useful of the two to name. */
function mostTelling(issues: readonly Issue[]): Issue {
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0]!;
  if (issue.code !== 'invalid_union' || !issue.errors.length) return issue;
  // Of a union, the branch that at least has the right type of value.
  const branch = issue.errors.find(
    (faults) => !faults.some(({ code, path }) => code === 'invalid_type' && !path.length),
  );
  const inner = mostTelling(branch ?? issue.errors[0]!);
  return { ...inner, path: [...issue.path, ...inner.path] };
}

/** The value as the schema types it, or a refusal with the given code that names the first fault's place. */
export function check<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  code: RefusalCode,
  /** Where the value stands in a larger one. */
  within: PropertyKey[] = [],
): z.output<Schema> {
  const result = schema.safeParse(value, { error: wording, reportInput: true });
  if (result.success) return result.data;
  const issue = mostTelling(result.error.issues);
  const path = issue.code === 'unrecognized_keys' ? [...issue.path, issue.keys[0]!] : issue.path;
  throw new Refusal(code, issue.message + foundIn(issue), formatPath([...within, ...path]) || undefined);
}

export function parseBody<Schema extends z.ZodType>(
  schema: Schema,
  body: unknown,
  { nullIsAbsent = false } = {},
): z.output<Schema> {
  return check(schema, withoutNotes(body, nullIsAbsent), 'bad_definition');
}

export const text = z.string().min(1, 'This must not be empty.');

export const jsonPathSchema = z.array(z.union([text, z.int().min(0)])).max(32);

export const namespacesSchema = z.record(z.string().regex(/^[A-Za-z_][\w.-]*$/), text);

/** A text of at most so many bytes in UTF-8. */
export const boundedText = (most: number): z.ZodString =>
  text.refine(
    (value) => new TextEncoder().encode(value).length <= most,
    `This is over the limit of ${most} bytes.`,
  );
