// Transforms: steps from text to text that run before a value is typed.
import { at, Unresolved, messageOf, Refusal } from '../refusal.ts';
import { normalise, trim } from '../tree/spaces.ts';
import { quoted } from '../wording.ts';
import { compilePattern, type Group, type Pattern } from './patterns/pattern.ts';
import type { TransformSpec } from './transform-schema.ts';
import { resolveUrl } from './url.ts';

export { factsTransformSchema, transformSchema, type TransformSpec } from './transform-schema.ts';

/** A pure function that the host program registers. */
export interface Operation {
  id: string;
  version: string;
  run(text: string): string;
}

export interface Transform {
  /** `trim@1`, or a registered operation's `id@version`. */
  label: string;
  apply(text: string, context: { baseUrl: string }): string | Unresolved;
  /** The output is a machine-written number. */
  machine?: true;
}

type Apply = Transform['apply'];
type Spec<Op> = Extract<TransformSpec, { op: Op }>;

const plainSpaces = (text: string): string => trim(text.replace(/[\u00a0\u202f]/g, ' '));

function number({ decimal, unit }: Spec<'number'>): Apply {
  const mark = decimal ?? '.';
  const ending = plainSpaces(unit ?? '');
  const sign = '([-+\u2212]?)';
  const whole = `(\\d+|[1-9]\\d{0,2}([ ${mark === '.' ? ',' : '.'}])\\d{3}(?:\\4\\d{3})*)`;
  const shape = new RegExp(`^${sign}(?:\\p{Sc} ?${sign})?${whole}(?:[${mark}](\\d+))?$`, 'u');
  return (input) => {
    const text = plainSpaces(input);
    if (!text.endsWith(ending))
      return new Unresolved('missing_unit', `${quoted(input)} does not end with "${ending}".`);
    const [, outer = '', inner = '', digits, , fraction] =
      shape.exec(trim(text.slice(0, text.length - ending.length))) ?? [];
    if (!digits || (outer && inner))
      return new Unresolved(
        'not_a_number',
        `${quoted(input)} is not a number with the decimal mark "${mark}".`,
      );
    const minus = /[-\u2212]/.test(outer + inner) ? '-' : '';
    return minus + digits.replace(/\D/g, '') + (fraction ? `.${fraction}` : '');
  };
}

function enumeration({ map }: Spec<'enum'>): Apply {
  const names = new Map<string, string>();
  for (const [name, aliases] of Object.entries(map))
    for (const alias of aliases) if (!names.has(alias.normalize())) names.set(alias.normalize(), name);
  return (text) =>
    names.get(text.normalize()) ??
    new Unresolved('unknown_alias', `${quoted(text)} is not an alias in the enum's map.`);
}

const isWeb = (url: URL | null): url is URL => url?.protocol === 'http:' || url?.protocol === 'https:';

function url({ base }: Spec<'url'>): Apply {
  if (typeof base === 'string' && !isWeb(URL.parse(base)))
    throw new Refusal(
      'invalid_transform',
      `${quoted(base)} is not an absolute http or https address.`,
      'base',
    );
  return (text, { baseUrl }) => {
    const resolved = resolveUrl(text, base ?? baseUrl);
    if (!isWeb(resolved))
      return new Unresolved('not_a_url', `${quoted(text)} is not an http or https address.`);
    if (resolved.hostname === URL.parse(base ?? baseUrl)?.hostname) return resolved.href;
    return new Unresolved('other_host', `${quoted(text)} leads to another host than ${base ?? baseUrl}.`);
  };
}

function registered({ id, version }: Spec<'registered'>, operations: readonly Operation[]): Transform {
  const label = `${id}@${version}`;
  const operation = operations.find((each) => each.id === id && each.version === version);
  if (!operation) {
    const other = operations.find((each) => each.id === id);
    const advice = other
      ? `The registered version is ${other.version}.`
      : 'The host program must register it.';
    throw new Refusal('unknown_operation', `The operation ${label} is not registered. ${advice}`);
  }
  const failed = (cause: string): Unresolved =>
    new Unresolved('operation_failed', `${label} failed: ${cause}`);
  return {
    label,
    apply(text) {
      try {
        const result: unknown = operation.run(text);
        return typeof result === 'string' ? result : failed('it returned no text.');
      } catch (error) {
        return failed(messageOf(error));
      }
    },
  };
}

function checkGroup(pattern: Pattern, group: Group, key: string): void {
  if (!pattern.hasGroup(group))
    throw new Refusal('invalid_transform', `The pattern has no group ${group}.`, key);
}

function extract(spec: Spec<'extract'>): Apply {
  const pattern = at('pattern', () => compilePattern(spec.pattern));
  const group = spec.group ?? undefined;
  if (group !== undefined) checkGroup(pattern, group, 'group');
  return (text) => {
    const [capture] = pattern.captures(text, group);
    if (capture) return text.slice(capture.start, capture.end);
    return new Unresolved('no_match', `${quoted(text)} does not match ${pattern.source}.`);
  };
}

/** `$1`, `${1}`, `${name}`, and `$$` for a dollar sign. */
const REFERENCE = /\$(?:(\d\d?)|\{(\w+)\}|\$)/g;

function replacePattern(spec: Spec<'replacePattern'>): Apply {
  const pattern = at('pattern', () => compilePattern(spec.pattern));
  const fill = (groupText: (group: Group) => string): string =>
    spec.with.replace(REFERENCE, (_, digits?: string, braced?: string) => {
      const group = digits ?? braced;
      return group === undefined ? '$' : groupText(/^\d+$/.test(group) ? Number(group) : group);
    });
  fill((group) => (checkGroup(pattern, group, 'with'), ''));
  return (text) => pattern.replace(text, fill);
}

function template(spec: Spec<'template'>): Apply {
  const parts = spec.template.split(/\{\{ ?value ?\}\}|\{value\}/);
  if (parts.length === 1)
    throw new Refusal('invalid_transform', 'The template needs {value} where the text goes.', 'template');
  return (text) => parts.join(text);
}

const CASES: Record<Spec<'case'>['to'], Apply> = {
  lower: (text) => text.toLowerCase(),
  upper: (text) => text.toUpperCase(),
  title: (text) =>
    text.toLowerCase().replace(/(?<![\p{L}\p{M}\p{N}]['’]?)\p{L}/gu, (first) => first.toUpperCase()),
};

function builtIn(spec: Exclude<TransformSpec, { op: 'registered' }>): Apply {
  switch (spec.op) {
    case 'trim':
      return trim;
    case 'number':
      return number(spec);
    case 'enum':
      return enumeration(spec);
    case 'url':
      return url(spec);
    case 'normalizeWhitespace':
      return normalise;
    case 'case':
      return CASES[spec.to];
    case 'extract':
      return extract(spec);
    case 'replacePattern':
      return replacePattern(spec);
    case 'replace':
      return (text) => text.split(spec.text).join(spec.with);
    case 'template':
      return template(spec);
    case 'addPrefix':
      return (text) => spec.text + text;
    case 'addSuffix':
      return (text) => text + spec.text;
    case 'removePrefix':
      return (text) => (text.startsWith(spec.text) ? text.slice(spec.text.length) : text);
    case 'removeSuffix':
      return (text) => (text.endsWith(spec.text) ? text.slice(0, -spec.text.length) : text);
  }
}

export function compileTransform(spec: TransformSpec, operations: readonly Operation[]): Transform {
  if (spec.op === 'registered') return registered(spec, operations);
  const transform = { label: `${spec.op}@1`, apply: builtIn(spec) };
  return spec.op === 'number' ? { ...transform, machine: true } : transform;
}
