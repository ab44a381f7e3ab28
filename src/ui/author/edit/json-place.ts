// Where in a definition's text a fault stands.
import { parseTree, type Node, type ParseError } from 'jsonc-parser';

export interface TextRange {
  from: number;
  to: number;
}

/** Follows a place such as `records[0].fields[2].type` as far as the text has it. Keys may hold dots. */
function descend(node: Node, place: string): Node {
  const rest = place.replace(/^\./, '');
  const steps = (node.children ?? []).map((child, index) => ({
    child,
    name: node.type === 'array' ? `[${index}]` : String(child.children?.[0]?.value),
  }));
  const [step] = steps
    .filter(({ name }) => rest.startsWith(name) && /^$|^[.[]/.test(rest.slice(name.length)))
    .sort((a, b) => b.name.length - a.name.length);
  if (!step) return node;
  const value = node.type === 'array' ? step.child : step.child.children![1];
  const further =
    value?.children && rest.length > step.name.length && descend(value, rest.slice(step.name.length));
  return further && further !== value ? further : step.child;
}

/** A fault of syntax if there is one, else the place that the engine named. A long value is marked by its first line. */
export function spanOf(text: string, place = ''): TextRange {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { disallowComments: true });
  const { offset, length } = errors[0] ?? (root ? descend(root, place) : { offset: 0, length: 0 });
  const lineEnd = text.indexOf('\n', offset);
  return { from: offset, to: Math.min(offset + length, lineEnd < 0 ? text.length : lineEnd) };
}
