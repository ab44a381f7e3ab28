// Imprint's locators, extractors, transforms and filters, as steps of the plan.
import type { Page } from '../../../plan/page.ts';
import type { FieldSource } from '../../../plan/plan.ts';
import {
  computed,
  finderOf,
  readAttribute,
  readRaw,
  readVisible,
  sourceOf,
  type Finder,
  type Reader,
} from '../../../plan/sources/sources.ts';
import { at } from '../../../refusal.ts';
import { innerHtml } from '../../../tree/serialize.ts';
import { normalise } from '../../../tree/spaces.ts';
import type { ElementNode } from '../../../tree/tree.ts';
import { compilePattern } from '../../../values/patterns/pattern.ts';
import { compileTransform, type Transform, type TransformSpec } from '../../../values/transforms.ts';
import type { ImprintField, ImprintFilter, ImprintStep } from './schema.ts';
import { invalid } from '../../../schema.ts';

export function finderFor({ selector, xpath }: { selector?: string; xpath?: string }): Finder {
  if (selector !== undefined && xpath !== undefined) throw invalid('Give "selector" or "xpath", not both.');
  return xpath === undefined
    ? at('selector', () => finderOf(selector))
    : at('xpath', () => finderOf({ xpath }));
}

const readMarkup: Reader = (_page, target) =>
  target.node.kind === 'element' ? computed(innerHtml(target.node), target) : undefined;
const READERS = { text: readRaw('keep'), visible_text: readVisible, html: readMarkup };

export function sourceFor(spec: Pick<ImprintField, 'selector' | 'xpath' | 'extract'>): FieldSource {
  const find = finderFor(spec);
  const { extract = { type: 'text' } } = spec;
  if (extract.type === 'attribute') return sourceOf(find, readAttribute(extract.name));
  if (extract.type !== 'count' && extract.type !== 'exists') return sourceOf(find, READERS[extract.type]);
  return ({ tree }, scope) => {
    const found = find(tree, scope?.node);
    if (typeof found === 'string')
      return {
        state: 'error',
        code: 'not_nodes',
        reason: `"${extract.type}" needs an XPath that gives nodes.`,
      };
    return [
      computed(String(extract.type === 'count' ? found.length : found.length > 0), {
        node: scope?.node ?? tree.root,
      }),
    ];
  };
}

/** Imprint's expressions are written bare, so a slash in one is only a slash. */
const delimited = (pattern: string): string =>
  `/${pattern.replace(/\\.|\//gs, (part) => (part === '/' ? '\\/' : part))}/u`;

const PLAIN_STEPS = {
  trim: { op: 'trim' },
  normalize_whitespace: { op: 'normalizeWhitespace' },
  lowercase: { op: 'case', to: 'lower' },
  uppercase: { op: 'case', to: 'upper' },
  title_case: { op: 'case', to: 'title' },
} as const;
const AFFIX_OPS = {
  add_prefix: 'addPrefix',
  add_suffix: 'addSuffix',
  remove_prefix: 'removePrefix',
  remove_suffix: 'removeSuffix',
} as const;

function specOf(step: ImprintStep): TransformSpec {
  if (step.type === 'number') return { op: 'number', decimal: step.decimal, unit: step.unit };
  if (step.type === 'template') return { op: 'template', template: step.template };
  if (step.type === 'regex') {
    const pattern = delimited(step.pattern);
    return step.replacement === undefined
      ? { op: 'extract', pattern, group: step.group }
      : { op: 'replacePattern', pattern, with: step.replacement };
  }
  return 'value' in step ? { op: AFFIX_OPS[step.type], text: step.value } : PLAIN_STEPS[step.type];
}

export function transformsFor(steps: readonly ImprintStep[]): Transform[] {
  return steps.map((step, index) => at(`transform[${index}]`, () => compileTransform(specOf(step), [])));
}

/** Without a test of its own, a filter keeps the items in which its locator finds something. */
export function filterFor(spec: ImprintFilter): (page: Page, node: ElementNode) => boolean {
  const { equals, contains, matches, not = false } = spec;
  const onlyLocates =
    equals === undefined && contains === undefined && matches === undefined && !spec.extract;
  const source = sourceFor(onlyLocates ? { ...spec, extract: { type: 'exists' } } : spec);
  const pattern = matches === undefined ? undefined : at('matches', () => compilePattern(delimited(matches)));
  const wanted = equals ?? (onlyLocates || spec.extract?.type === 'exists' ? 'true' : undefined);
  const passes = (text: string): boolean =>
    text === (wanted ?? text) && text.includes(contains ?? '') && (pattern?.test(text) ?? true);
  return (page, node) => {
    const readings = source(page, { node });
    return not !== (Array.isArray(readings) && readings.some(({ words }) => passes(normalise(words.text))));
  };
}
