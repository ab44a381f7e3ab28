// Four XPath engines in one page, so that all run on the same V8.
import { useNamespaces } from 'xpath';
import { NAMESPACES } from '../../e2e/selectors/documents.ts';
import { compileXPath } from '../../src/engine/select/xpath.ts';
import type { Snapshot } from '../../src/engine/tree/snapshot.ts';
import { attributeOf, buildTree, type ElementNode } from '../../src/engine/tree/tree.ts';
import { treeAsDom } from './tree-as-dom.ts';

declare const wgxpath: { install(target: object, force: boolean): void };

export type Engine = keyof typeof ENGINES;

/** Evaluates an expression. Calling the result, which is not timed, puts the answer into words. */
type Evaluate = (expression: string) => () => string;

let dom: Document;
let snapshot: Snapshot;
let expressions: string[];
let scalars: Set<string>;

const describe = (node: Node): string =>
  `${node instanceof Text ? '#text' : node.nodeName.toLowerCase()} ${node.nodeValue ?? ''}`;

function onDom(evaluator: Pick<Document, 'evaluate'>): Evaluate {
  const resolve = (prefix: string | null): string | null =>
    (NAMESPACES as Record<string, string>)[prefix!] ?? null;
  return (expression) => {
    const scalar = scalars.has(expression);
    const type = scalar ? XPathResult.STRING_TYPE : XPathResult.ORDERED_NODE_SNAPSHOT_TYPE;
    const result = evaluator.evaluate(expression, dom.documentElement, resolve, type);
    return () =>
      scalar
        ? result.stringValue
        : Array.from({ length: result.snapshotLength }, (_, at) => describe(result.snapshotItem(at)!)).join();
  };
}

const ENGINES = {
  chromium: (): Evaluate => onDom(dom),
  wickedGood(): Evaluate {
    const target = { document: {} as Document };
    wgxpath.install(target, true);
    return onDom(target.document);
  },
  factpin(): Evaluate {
    // A new tree, so that nothing is remembered from the round before.
    const tree = buildTree(snapshot);
    return (expression) => {
      const found = compileXPath(expression, NAMESPACES).evaluate(tree);
      return () =>
        typeof found === 'string'
          ? found
          : found
              .map(({ node, attribute }) => {
                if (attribute)
                  return `${attribute.toLowerCase()} ${attributeOf(node as ElementNode, attribute)}`;
                return node.kind === 'text' ? `#text ${node.text}` : `${node.name.toLowerCase()} `;
              })
              .join();
    };
  },
  xpathPackage(): Evaluate {
    const root = treeAsDom(buildTree(snapshot));
    return (expression) => {
      const found = useNamespaces(NAMESPACES)(expression, root);
      return () => (Array.isArray(found) ? found.map(describe).join() : String(found as string));
    };
  },
};

/** Without `source`, the document is the page itself. */
export function load(json: string, list: string[], source?: string): void {
  snapshot = JSON.parse(json) as Snapshot;
  dom = source
    ? new DOMParser().parseFromString(source, snapshot.kind === 'xml' ? 'text/xml' : 'text/html')
    : document;
  const tree = buildTree(snapshot);
  expressions = list;
  scalars = new Set(list.filter((each) => typeof compileXPath(each, NAMESPACES).evaluate(tree) === 'string'));
}

/** Milliseconds for all the expressions. */
export function time(engine: Engine): number {
  const evaluate = ENGINES[engine]();
  const start = performance.now();
  for (const expression of expressions) evaluate(expression);
  return performance.now() - start;
}

let checking: Evaluate;

export function startChecking(engine: Engine): void {
  checking = ENGINES[engine]();
}

/** Runs one expression once. Failing counts as not agreeing. */
export function check(index: number): { ms: number; agrees: boolean } {
  const expression = expressions[index]!;
  const start = performance.now();
  try {
    const answer = checking(expression);
    return { ms: performance.now() - start, agrees: answer() === ENGINES.chromium()(expression)() };
  } catch {
    return { ms: performance.now() - start, agrees: false };
  }
}
