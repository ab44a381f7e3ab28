/** A fault in an expression. `compileXPath` turns it into a refusal that quotes the whole. */
export class XPathFault extends Error {}

export const AXES = [
  'ancestor',
  'ancestor-or-self',
  'attribute',
  'child',
  'descendant',
  'descendant-or-self',
  'following',
  'following-sibling',
  'parent',
  'preceding',
  'preceding-sibling',
  'self',
] as const;

export type Axis = (typeof AXES)[number];

/** `local` may be `*`. Without a prefix there is no `namespace`. */
export interface NameTest {
  local: string;
  namespace?: string;
}

export type NodeTest = NameTest | 'node' | 'text' | 'nothing';

export interface Step {
  axis: Axis;
  test: NodeTest;
  predicates: Expression[];
}

export type Comparison = '=' | '!=' | '<' | '<=' | '>' | '>=';
export type Arithmetic = '+' | '-' | '*' | 'div' | 'mod';
export type Operator = 'or' | 'and' | '|' | Comparison | Arithmetic;

export type Expression =
  | { kind: 'string'; value: string }
  | { kind: 'number'; value: number }
  | { kind: 'call'; name: string; args: Expression[] }
  | { kind: 'binary'; operator: Operator; left: Expression; right: Expression }
  | { kind: 'filter'; source: Expression; predicates: Expression[] }
  | { kind: 'path'; start: Expression | 'document' | 'context'; steps: Step[] };
