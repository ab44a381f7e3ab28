// The selectors of a sitemap that give values, as our fields.
import { Unresolved, messageOf } from '../../../refusal.ts';
import { compilePattern } from '../../../values/patterns/pattern.ts';
import type { TransformSpec } from '../../../values/transforms.ts';
import type { FactpinField } from '../../factpin/schema.ts';
import { isObject } from '../../../schema.ts';
import { textAt, type SitemapNode } from './read.ts';

type Caveat = (detail: string) => void;
type Base = Pick<FactpinField, 'selector' | 'cardinality'>;

export const VALUE_TYPES = [
  'SelectorText',
  'SelectorHTML',
  'SelectorElementAttribute',
  'SelectorImage',
  'SelectorGroup',
  'SelectorLink',
  'SelectorDocument',
];

export const isList = (node: SitemapNode): boolean =>
  node.type === 'SelectorGroup' ||
  ['singleColumnWithSeparator', 'multipleColumns'].includes(textAt(node, 'multipleType') ?? '');

/** A sitemap takes the whole first match, whatever groups its pattern has. */
function patternOf(regex: string, flags: string): string | Unresolved {
  const body = regex
    .replace(/\\[^]|\//g, (token) => (token === '/' ? '\\/' : token))
    .replace(/\\u([\da-f]{4})/gi, '\\x{$1}');
  const pattern = `/${body.replaceAll('(?<value>', '(?:')}/${flags}`;
  try {
    compilePattern(pattern);
    return pattern;
  } catch (error) {
    return new Unresolved('bad_pattern', messageOf(error));
  }
}

function shapingOf(
  node: SitemapNode,
  caveat: Caveat,
): Pick<FactpinField, 'pattern' | 'transforms'> | Unresolved {
  const written = node.keys.get('textmanipulation');
  const steps = new Map(Object.entries(isObject(written) ? written : {}).filter(([, value]) => value));
  const text = (key: string): string | undefined =>
    typeof steps.get(key) === 'string' ? (steps.get(key) as string) : undefined;
  const regex = textAt(node, 'regex') ?? text('regex');
  const pattern = regex === undefined ? undefined : patternOf(regex, steps.size ? 'm' : '');
  if (pattern instanceof Unresolved) return pattern;
  const transforms: TransformSpec[] = [];
  const group = Number(text('regexgroup') ?? steps.get('regexgroup') ?? 0);
  const grouped =
    pattern !== undefined && Number.isInteger(group) && group > 0 && compilePattern(pattern).hasGroup(group);
  if (grouped) transforms.push({ op: 'extract', pattern, group });
  const replaced = text('replaceText') && patternOf(text('replaceText')!, 'm');
  if (replaced instanceof Unresolved) return replaced;
  if (replaced)
    transforms.push({
      op: 'replacePattern',
      pattern: replaced,
      with: (text('replacementText') ?? '').replaceAll('$', '$$$$'),
    });
  if (text('replacementText')?.includes('$')) caveat('A "$" in the replacement is now plain text.');
  if (text('textPrefix')) transforms.push({ op: 'addPrefix', text: text('textPrefix')! });
  if (text('textSuffix')) transforms.push({ op: 'addSuffix', text: text('textSuffix')! });
  return { ...(pattern && { pattern }), ...(transforms.length > 0 && { transforms }) };
}

/** Columns keep their names, so that spreadsheets built on an old export go on working. */
export function fieldsOf(node: SitemapNode, base: Base, caveat: Caveat): FactpinField[] | Unresolved {
  const { id, type } = node;
  const attribute = textAt(node, 'extractAttribute');
  const address = (suffix: string, from: string): FactpinField => ({
    id: `${id}-${suffix}`,
    ...base,
    attribute: from,
    type: 'url',
  });
  if (textAt(node, 'multipleType') === 'multipleColumns')
    caveat('All matches go into one list, not into columns.');
  if (type === 'SelectorImage') return [address('src', 'src')];
  if (type === 'SelectorLink' || type === 'SelectorDocument') {
    const linkType = textAt(node, 'linkType') ?? 'linkFromHref';
    if (linkType === 'linkFromInnerText')
      return [
        { id, ...base },
        { id: `${id}-href`, ...base, type: 'url' },
      ];
    if (linkType !== 'linkFromHref')
      caveat(`"${linkType}" is read as a plain href. Name the right attribute if it is another.`);
    return [{ id, ...base }, address('href', attribute ?? 'href')];
  }
  if (type === 'SelectorGroup') {
    caveat('It gives a list of texts, not JSON objects.');
    return [{ id, ...base }, ...(attribute ? [{ id: `${id}-${attribute}`, ...base, attribute }] : [])];
  }
  if (type === 'SelectorElementAttribute' && !attribute)
    return new Unresolved('no_attribute', 'It names no attribute.');
  if (type === 'SelectorHTML') caveat('It gives the visible text, not the markup.');
  const shaping = shapingOf(node, caveat);
  if (shaping instanceof Unresolved) return shaping;
  return [{ id, ...base, ...(type === 'SelectorElementAttribute' && { attribute }), ...shaping }];
}

export function tableFieldsOf(node: SitemapNode): FactpinField[] {
  const columns = node.keys.get('columns');
  return (Array.isArray(columns) ? columns : []).flatMap((column: unknown) => {
    if (!isObject(column) || !column.extract || typeof column.header !== 'string' || !column.header.trim())
      return [];
    return {
      id: typeof column.name === 'string' && column.name ? column.name : column.header,
      column: column.header.trim(),
    };
  });
}
