// Recursive descent over the grammar of XPath 1.0. Whether `*` or `div` is an operator follows from its place.
import { XML_NAMESPACE } from '../names.ts';
import {
  AXES,
  XPathFault,
  type Axis,
  type Expression,
  type NodeTest,
  type Operator,
  type Step,
} from './syntax.ts';
import { isName, isNumber, isString, Tokens } from './tokens.ts';

/** From the loosest binding to the tightest. Unary minus and `|` bind tighter still. */
const PRECEDENCE: Operator[][] = [
  ['or'],
  ['and'],
  ['=', '!='],
  ['<', '<=', '>', '>='],
  ['+', '-'],
  ['*', 'div', 'mod'],
];
const NODE_TYPES = ['node', 'text', 'comment', 'processing-instruction'];
const MAX_LEVELS = 100;

const anyNode = (axis: Axis): Step => ({ axis, test: 'node', predicates: [] });

class Parser {
  #level = 0;

  constructor(
    readonly tokens: Tokens,
    readonly namespaces: Readonly<Record<string, string>>,
  ) {}

  expression(): Expression {
    if (++this.#level > MAX_LEVELS)
      throw new XPathFault(`It nests deeper than the limit of ${MAX_LEVELS} levels`);
    const expression = this.#binary(0);
    this.#level--;
    return expression;
  }

  #binary(rank: number): Expression {
    const operators = PRECEDENCE[rank];
    if (!operators) return this.#unary();
    let left = this.#binary(rank + 1);
    for (;;) {
      const operator = operators.find((each) => this.tokens.take(each));
      if (!operator) return left;
      left = { kind: 'binary', operator, left, right: this.#binary(rank + 1) };
    }
  }

  #unary(): Expression {
    if (this.tokens.take('-'))
      return { kind: 'binary', operator: '*', left: { kind: 'number', value: -1 }, right: this.#unary() };
    let left = this.#path();
    while (this.tokens.take('|')) left = { kind: 'binary', operator: '|', left, right: this.#path() };
    return left;
  }

  #path(): Expression {
    const { tokens } = this;
    if (tokens.peek() === '/' && !isName(tokens.peek(1)) && !['*', '@', '.', '..'].includes(tokens.peek(1))) {
      tokens.next();
      return { kind: 'path', start: 'document', steps: [] };
    }
    if (tokens.peek().startsWith('/')) return { kind: 'path', start: 'document', steps: this.#laterSteps() };
    const source = this.#primary();
    if (!source) return { kind: 'path', start: 'context', steps: [this.#step(), ...this.#laterSteps()] };
    const predicates = this.#predicates();
    const start: Expression = predicates.length ? { kind: 'filter', source, predicates } : source;
    const steps = this.#laterSteps();
    return steps.length ? { kind: 'path', start, steps } : start;
  }

  #primary(): Expression | undefined {
    const { tokens } = this;
    const token = tokens.peek();
    if (token === '$') throw new XPathFault('There are no variables: write the value itself');
    if (isString(token)) return { kind: 'string', value: tokens.next().slice(1, -1) };
    if (isNumber(token)) return { kind: 'number', value: Number(tokens.next()) };
    if (tokens.take('(')) {
      const inner = this.expression();
      tokens.expect(')');
      return inner;
    }
    if (!isName(token) || tokens.peek(1) !== '(' || NODE_TYPES.includes(token)) return undefined;
    const name = tokens.next();
    const args: Expression[] = [];
    tokens.expect('(');
    if (tokens.peek() !== ')') {
      do args.push(this.expression());
      while (tokens.take(','));
    }
    tokens.expect(')');
    return { kind: 'call', name, args };
  }

  #laterSteps(): Step[] {
    const steps: Step[] = [];
    for (;;) {
      if (this.tokens.take('//')) steps.push(anyNode('descendant-or-self'));
      else if (!this.tokens.take('/')) return steps;
      steps.push(this.#step());
    }
  }

  #step(): Step {
    if (this.tokens.take('.')) return anyNode('self');
    if (this.tokens.take('..')) return anyNode('parent');
    const axis = this.#axis();
    return { axis, test: this.#nodeTest(axis), predicates: this.#predicates() };
  }

  #axis(): Axis {
    const { tokens } = this;
    if (tokens.take('@')) return 'attribute';
    if (tokens.peek(1) !== '::') return 'child';
    const axis = AXES.find((each) => tokens.take(each));
    if (!axis) throw tokens.unexpected(`an axis (${AXES.join(', ')})`);
    tokens.next();
    return axis;
  }

  #nodeTest(axis: Axis): NodeTest {
    const { tokens } = this;
    if (tokens.peek() !== '*' && !isName(tokens.peek())) throw tokens.unexpected('a name or a value');
    const name = tokens.next();
    if (NODE_TYPES.includes(name) && tokens.take('(')) {
      if (name === 'processing-instruction' && isString(tokens.peek())) tokens.next();
      tokens.expect(')');
      if (name === 'node' || name === 'text') return name;
      // `not(self::comment())` is still true where it should be. Looking for one could only ever fail.
      if (axis === 'self') return 'nothing';
      throw new XPathFault(`A snapshot keeps no ${name}() nodes`);
    }
    const [prefix, local] = name.split(':') as [string, string?];
    if (local === undefined) return { local: name };
    if (Object.hasOwn(this.namespaces, prefix)) return { local, namespace: this.namespaces[prefix]! };
    if (prefix === 'xml') return { local, namespace: XML_NAMESPACE };
    throw new XPathFault(`The prefix "${prefix}" is not declared. Add it to "namespaces"`);
  }

  #predicates(): Expression[] {
    const predicates: Expression[] = [];
    while (this.tokens.take('[')) {
      predicates.push(this.expression());
      this.tokens.expect(']');
    }
    return predicates;
  }
}

export function parseXPath(expression: string, namespaces: Readonly<Record<string, string>>): Expression {
  const tokens = new Tokens(expression);
  const parsed = new Parser(tokens, namespaces).expression();
  tokens.expect('');
  return parsed;
}
