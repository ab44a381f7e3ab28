import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { Unresolved } from '../refusal.ts';
import { compileTransform, factsTransformSchema, type Operation, transformSchema } from './transforms.ts';

function apply(spec: unknown, text: string, operations: Operation[] = []) {
  const transform = compileTransform(transformSchema.parse(spec), operations);
  const result = transform.apply(text, { baseUrl: 'https://inn.example/a/b.html' });
  return result instanceof Unresolved ? `!${result.code}` : result;
}

const NO = '!not_a_number';

describe('transforms', () => {
  it.each([
    ['8 250', '8250', '8250'],
    ['8,250', '8250', '8.250'],
    ['6.400,10', NO, '6400.10'],
    ['0,250', NO, '0.250'],
    ['1 234,567', NO, '1234.567'],
    ['\u00a0+6\u00a0', '6', '6'],
    ['−$6', '-6', '-6'],
    ['€ -6', '-6', '-6'],
    ['-$-6', NO, NO],
    ['.5', NO, NO],
    ['6e2', NO, NO],
  ])('number reads %j', (text, point, comma) => {
    expect(apply({ op: 'number', decimal: null }, text)).toBe(point);
    expect(apply({ op: 'number', decimal: ',' }, text)).toBe(comma);
  });

  it.each<[object, string, string]>([
    [{ op: 'trim' }, ' a\u00a0\n', 'a\u00a0'],
    [{ op: 'number', unit: 'kg' }, '30\u00a0kg', '30'],
    [{ op: 'number', unit: 'kg' }, '30', '!missing_unit'],
    [{ op: 'enum', map: { a: ['x'], b: ['x'] } }, 'x', 'a'],
    [{ op: 'enum', map: { a: ['x'] } }, 'a', '!unknown_alias'],
    [{ op: 'enum', map: JSON.parse('{"__proto__":["x"]}') }, 'x', '__proto__'],
    [{ op: 'url' }, '/c/é', 'https://inn.example/c/%C3%A9'],
    [{ op: 'url' }, '//other.example/', '!other_host'],
    [{ op: 'url', base: 'https://h.example/' }, 'javascript:go()', '!not_a_url'],
    [{ op: 'normalizeWhitespace' }, ' a\u00a0\n b ', 'a b'],
    [{ op: 'case', to: 'title' }, "SKIPPER'S élan-vital", "Skipper's Élan-Vital"],
    [{ op: 'extract', pattern: '/#(\\d+)/', group: 1 }, 'No #12', '12'],
    [{ op: 'extract', pattern: '/\\d/' }, 'none', '!no_match'],
    [{ op: 'replacePattern', pattern: '/(?<y>\\d\\d)$/', with: '20${y} $$$1' }, '4.3.27', '4.3.2027 $27'],
    [{ op: 'replace', text: '.', with: '$&' }, 'a.b.', 'a$&b$&'],
    [{ op: 'template', template: '<{value}>' }, '$&{value}', '<$&{value}>'],
    [{ op: 'addPrefix', text: '#' }, '7', '#7'],
    [{ op: 'addSuffix', text: '#' }, '7', '7#'],
    [{ op: 'removePrefix', text: '#' }, '##7', '#7'],
    [{ op: 'removeSuffix', text: '#' }, '#7', '#7'],
  ])('%j on %j', (spec, text, expected) => expect(apply(spec, text)).toBe(expected));

  it.each<[object, string]>([
    [{ op: 'url', base: '/a' }, 'base: '],
    [{ op: 'extract', pattern: '/(/' }, 'pattern: '],
    [{ op: 'replacePattern', pattern: '/a/', with: '$1' }, 'no group 1'],
    [{ op: 'template', template: 'x' }, '{value}'],
    [{ op: 'enum', map: {} }, 'at least one name'],
    [{ op: 'enum' }, 'map'],
    [{ op: 'registered', id: 'slug', version: '4' }, 'slug@4'],
  ])('refuses %j', (spec, cause) => expect(() => apply(spec, '')).toThrow(cause));

  it('turns an operation that throws into a failure', () => {
    const spec = { op: 'registered', id: 'decode', version: '2' };
    const operations = [{ id: 'decode', version: '2', run: decodeURIComponent }];
    expect(apply(spec, 'a%20b', operations)).toBe('a b');
    expect(apply(spec, '%', operations)).toBe('!operation_failed');
  });

  it('keeps the further transforms out of fact configs, and has a JSON Schema', () => {
    expect(factsTransformSchema.safeParse({ op: 'case', to: 'upper' }).success).toBe(false);
    expect(JSON.stringify(z.toJSONSchema(transformSchema))).toContain('"minProperties":1');
  });
});
