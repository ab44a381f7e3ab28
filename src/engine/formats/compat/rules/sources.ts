// What each type of rule reads.
import type { Location } from '../../../plan/batch.ts';
import { entriesAt, jsonAt, readScalars } from '../../../plan/sources/json-source.ts';
import type { Page } from '../../../plan/page.ts';
import type { NoValue, TextMatch, FieldSource, QuotableText } from '../../../plan/plan.ts';
import {
  computed,
  elementsOf,
  finderOf,
  readRaw,
  sourceOf,
  type Finder,
  type Reader,
} from '../../../plan/sources/sources.ts';
import { at, Unresolved } from '../../../refusal.ts';
import { MappedText } from '../../../tree/mapped-text.ts';
import { resolvePath } from '../../../tree/path.ts';
import { likeness, normalise, trim } from '../../../tree/spaces.ts';
import {
  attributeOf,
  isElement,
  isHidden,
  isLabel,
  textContent,
  type ElementNode,
  type TextNode,
  type Tree,
  type TreeNode,
} from '../../../tree/tree.ts';
import { compilePattern } from '../../../values/patterns/pattern.ts';
import type { BuiltInRule, CustomRule, RulesConfig } from './schema.ts';

type RuleOf<Type> = Extract<BuiltInRule, { type: Type }>;

export type ParserType = RulesConfig['parser']['type'];

/** A kind of rule that the host program adds. */
export interface RuleType {
  type: string;
  parsers: readonly ParserType[];
  /** Called once for each rule of this type; throws if the rule's own keys are wrong. */
  compile(rule: CustomRule): (tree: Tree) => { value: string; raw?: string; location?: Location }[];
}

export const PARSERS_OF: Record<BuiltInRule['type'], readonly ParserType[]> = {
  css: ['HTML'],
  xpath: ['HTML', 'XML'],
  table: ['HTML'],
  jsonScript: ['HTML'],
  pdfText: ['PDF'],
  pdfRegex: ['PDF'],
};

/** The chosen text nodes below a node, joined with a space. */
function joined(tree: Tree, node: TreeNode, chosen: (text: TextNode) => boolean): QuotableText {
  const stretches: { start: number; end: number }[] = [];
  let raw = '';
  for (const each of tree.nodes.slice(node.index, node.end)) {
    if (each.kind !== 'text') continue;
    if (chosen(each)) stretches.push({ start: raw.length, end: raw.length + each.text.length });
    raw += each.text;
  }
  return new MappedText(
    raw,
    'keep',
    stretches,
    stretches.map(({ start }) => start),
  );
}

const readWhole = readRaw('keep');

export function textSource(find: Finder, mode: RuleOf<'css'>['textMode']): FieldSource {
  const read: Reader = (page, target) => {
    const { node, attribute } = target;
    if (mode === 'all' || attribute !== undefined) return readWhole(page, target);
    const chosen = (text: TextNode): boolean =>
      mode === 'own' ? text.parent === node : (!isHidden(text) || isLabel(node)) && trim(text.text) !== '';
    return { words: joined(page.tree, node, chosen), target };
  };
  return sourceOf(find, read);
}

export function rowSource({ rows, label, labelColumn, valueColumns }: RuleOf<'table'>): FieldSource {
  const find = at('rows', () => finderOf({ xpath: rows }));
  return ({ tree }) =>
    (elementsOf(find(tree, undefined)) ?? []).flatMap((node): TextMatch | [] => {
      const cells = node.children.filter(isElement).filter(({ name }) => name === 'td' || name === 'th');
      const textOf = (cell: ElementNode): string => normalise(textContent(cell));
      const labelCell = cells[labelColumn];
      if (!labelCell || (label !== '*' && likeness(textOf(labelCell)) !== likeness(label))) return [];
      const chosen = valueColumns.flatMap((column) => cells[column] ?? []).filter(textOf);
      const quoted = joined(tree, node, (text) =>
        chosen.some((cell) => text.index > cell.index && text.index < cell.end),
      );
      return {
        words: { text: chosen.map(textOf).join(' | '), quotes: () => quoted.quotes(0, quoted.text.length) },
        target: { node },
        raw: null,
      };
    });
}

/** The values of a `jsonScript` rule, with a problem in place of each one that cannot be read. */
export function scriptReader({
  selector,
  path,
}: RuleOf<'jsonScript'>): (page: Page) => (TextMatch | NoValue)[] {
  const find = at('selector', () => finderOf({ xpath: selector }));
  const notScript: NoValue = {
    state: 'error',
    code: 'not_a_script',
    reason: 'The selector finds something that is not a <script>.',
  };
  return (page) =>
    elementsOf(find(page.tree, undefined))?.flatMap((node): (TextMatch | NoValue)[] => {
      if (node.name !== 'script') return [notScript];
      const entry = jsonAt(page, { node }) ?? new Unresolved('bad_json', 'The script is empty.');
      if (entry instanceof Unresolved) return [{ state: 'error', code: entry.code, reason: entry.reason }];
      return entriesAt(entry, path).flatMap<TextMatch | NoValue>((found) => readScalars(found, []));
    }) ?? [notScript];
}

export const pageSource: FieldSource = ({ tree }) =>
  tree.root.children.filter(isElement).map((node) => ({
    words: new MappedText(textContent(node)),
    target: { node },
    location: { page: Number(attributeOf(node, 'number')) },
  }));

/** Each match is a reading of its own, since the rule reports the whole match beside its group. */
export function matchSource(rule: RuleOf<'pdfRegex'>): FieldSource {
  const pattern = at('pattern', () => compilePattern(rule.pattern));
  return (page) =>
    (pageSource(page, undefined) as TextMatch[]).flatMap(({ words, ...place }) =>
      Array.from(pattern.captures(words.text, 1), ({ start, end, matchStart, matchEnd }) => ({
        ...place,
        words: { text: words.text.slice(start, end), quotes: () => words.quotes(start, end) },
        raw: words.text.slice(matchStart, matchEnd),
      })),
    );
}

export function customSource(rule: CustomRule, type: RuleType): FieldSource {
  const read = type.compile(rule);
  return ({ tree }) =>
    read(tree).map(({ value, raw = null, location }) => {
      const target = (location?.nodePath && resolvePath(tree, location.nodePath)) || { node: tree.root };
      return { ...computed(value, target), location, raw };
    });
}
