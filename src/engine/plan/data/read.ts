// A plan made fit for a data view: its records are the view's, and its fields read members in place of cells.
import { Unresolved } from '../../refusal.ts';
import type { DataView, Form } from '../../tree/data-view.ts';
import { MappedText, type Quote } from '../../tree/mapped-text.ts';
import { isElement, textContent } from '../../tree/tree.ts';
import { parseJson, type JsonNode } from '../../values/json.ts';
import { isNumeric } from '../../values/value.ts';
import type { FieldPlan, FieldSource, Locator, NoValue, Plan, QuotableText, RecordPlan } from '../plan.ts';
import { compileForm, membersIn, type Members, type Scalar } from './forms.ts';

const NOT_LEARNED: NoValue = {
  state: 'error',
  code: 'not_in_data',
  reason:
    'These rows were read from the page’s own data, which was not checked for this reading of the column. Capture the page again.',
};
const UNKNOWN: NoValue = {
  state: 'error',
  code: 'not_in_data',
  reason: 'The page’s own data has a value here that the page was not seen to draw. Capture the page again.',
};

const stepsOf = (pointer: string): string[] =>
  pointer
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));

function nodeAt(root: JsonNode, steps: readonly string[]): JsonNode | undefined {
  let node: JsonNode | undefined = root;
  for (const step of steps)
    node =
      node?.kind === 'object'
        ? node.members.get(step)
        : node?.kind === 'array'
          ? node.items[Number(step)]
          : undefined;
  return node;
}

export const jsonAtPointer = (root: JsonNode, pointer: string): JsonNode | undefined =>
  nodeAt(root, stepsOf(pointer));

/** A value with the members that it was made from. Those that are strings are quoted without their quotation marks. */
class FormedText implements QuotableText {
  constructor(
    readonly text: string,
    private readonly source: MappedText,
    private readonly members: readonly Scalar[],
  ) {}

  quotes(): Quote[] {
    const quotes: Quote[] = [];
    for (const { kind, start, end } of this.members) {
      const mark = kind === 'string' ? 1 : 0;
      for (const quote of this.source.quotes(start + mark, end - mark)) quotes.push(quote);
    }
    return quotes;
  }
}

/** It runs for every value of a list, so it makes as few objects as it can. */
function sourceOf(form: Form, { byColumn }: DataView, isMachine = false): FieldSource {
  const formed = compileForm(form);
  const pointers = [...new Set(membersIn(form))];
  const steps = pointers.map(stepsOf);
  const isWhole = form.as === 'text' && form.parts.length === 1;
  let found: (Scalar | undefined)[] = [];
  const members: Members = (pointer) => found[pointers.indexOf(pointer)];
  return (_page, scope) => {
    const { node, source, target, pointer } = scope!.json!;
    found = steps.map((path) => {
      const member = nodeAt(node, path);
      return member && 'text' in member ? member : undefined;
    });
    const text = formed(members);
    if (text === '') return [];
    const [first] = found;
    if (text === undefined || !first || found.includes(undefined)) return UNKNOWN;
    const words = new FormedText(text, source, found as Scalar[]);
    const machine = isMachine || (isWhole && first.kind === 'number');
    const raw = form.as === 'text' ? undefined : first.text;
    const location = { pointer: byColumn ? `/${steps[0]![0]}${pointer}` : pointer + pointers[0]! };
    return [{ words, target, location, machine, raw }];
  };
}

/** Whether the form gives the text that the field then reads as it would a cell's, and not the finished value. */
const givesText = ({ dataKeys }: FieldPlan, form: Form, reads: string): boolean =>
  form.as === 'text' || reads === dataKeys!().place;

/** Without all that it would look for around a cell. */
export const readingText = (field: FieldPlan, source: FieldSource): FieldPlan => ({
  ...field,
  sources: [source],
  lastHeading: undefined,
  amount: undefined,
  complete: undefined,
});

function fieldIn(view: DataView, field: FieldPlan): FieldPlan {
  const { member, dataKeys, type } = field;
  if (member !== undefined)
    return readingText(field, sourceOf({ as: 'text', parts: [{ member }] }, view, true));
  const { reading, place } = dataKeys?.() ?? {};
  const column = [reading, place].flatMap((key) => view.columns?.find(({ reads }) => reads === key) ?? [])[0];
  if (!column) return readingText(field, () => NOT_LEARNED);
  const form = column.forms[0]!;
  const fitted = readingText(field, sourceOf(form, view));
  if (givesText(field, form, column.reads)) return fitted;
  const convert: FieldPlan['convert'] = (inputs) =>
    inputs.map(({ text }) => {
      const gap = isNumeric(type) ? text.indexOf(' ') : -1;
      return gap < 0 ? { value: text } : { value: text.slice(0, gap), currency: text.slice(gap + 1) };
    });
  return { ...fitted, capture: undefined, transforms: [], isEmpty: undefined, convert };
}

const recordsOf =
  ({ list, index }: DataView): Locator =>
  ({ tree }) =>
    tree.root.children.filter(isElement).map((node, at) => {
      const text = textContent(node);
      const record = parseJson(text);
      if (record instanceof Unresolved) return record;
      const pointer = `${list}/${index + at}`;
      return { node, json: { node: record, pointer, source: new MappedText(text), target: { node } } };
    });

/** The first record of the plan is the view's. Any other, and any field of the page, has nothing to read. */
export function planForData(plan: Plan, view: DataView): Plan {
  const [own, ...others] = plan.records;
  const records = new Map<RecordPlan, RecordPlan>();
  if (own) records.set(own, { ...own, locators: [recordsOf(view)] });
  for (const other of others)
    records.set(other, {
      ...other,
      parent: other.parent && records.get(other.parent)!,
      locators: [() => []],
    });
  const fields = plan.fields.map((field): FieldPlan => {
    const record = field.record && records.get(field.record)!;
    const isOwn = !!own && field.record === own && !field.when && typeof field.required === 'boolean';
    return isOwn
      ? { ...fieldIn(view, field), record }
      : { ...readingText(field, () => NOT_LEARNED), record, when: undefined, required: false };
  });
  return { ...plan, records: [...records.values()], fields, precondition: undefined };
}
