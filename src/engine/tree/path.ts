/**
 * A node path is an absolute XPath, with an index only where siblings share the name, and a `#shadow-root`
 * or `#document` step where it enters a shadow root or a frame. It may end in `@name` for an attribute, or
 * `#value` for the present value of a form control.
 */
import { Flag } from './snapshot.ts';
import { attributeOf, closest, type ElementNode, type Tree, type TreeNode } from './tree.ts';

export const FORM_VALUE_STEP = '#value';

// Paths are made for all the children of a parent at once, so a list of n rows costs n and not n².
const knownPaths = new WeakMap<Tree, (string | undefined)[]>();

function defaultNamespace(element: ElementNode): string {
  const declaring = closest(element, (each) => attributeOf(each, 'xmlns') !== undefined);
  return declaring ? attributeOf(declaring, 'xmlns')! : '';
}

function stepName(tree: Tree, node: TreeNode): string {
  if (node.kind === 'text') return 'text()';
  // XPath has no name for an element in a default namespace.
  return tree.snapshot.kind === 'xml' && !node.name.includes(':') && defaultNamespace(node) ? '*' : node.name;
}

function childSteps(tree: Tree, children: readonly TreeNode[]): string[] {
  const names = children.map((child) => stepName(tree, child));
  if (names.length === 1) return names;
  const counts = new Map<string, number>();
  let elements = 0;
  const ordinals = names.map((name, index) => {
    const ordinal = (counts.get(name) ?? 0) + 1;
    counts.set(name, ordinal);
    if (children[index]!.kind === 'element') elements++;
    return name === '*' ? elements : ordinal;
  });
  counts.set('*', elements);
  return names.map((name, index) => (counts.get(name) === 1 ? name : `${name}[${ordinals[index]}]`));
}

/** Among this many children, counting again for each one is cheaper than naming them all. */
const FEW_CHILDREN = 24;

/** By name, then by ordinal or 0. The rows of a list repeat their steps, and each path then costs one link. */
const sharedSteps = new Map<string, string[]>();
const MAX_SHARED_NAMES = 1000;

/** With its slash. */
function sharedStep(name: string, ordinal: number): string {
  let steps = sharedSteps.get(name);
  if (!steps) {
    if (sharedSteps.size === MAX_SHARED_NAMES) sharedSteps.clear();
    sharedSteps.set(name, (steps = []));
  }
  return (steps[ordinal] ??= ordinal ? `/${name}[${ordinal}]` : `/${name}`);
}

function ownStep(tree: Tree, node: TreeNode, siblings: readonly TreeNode[]): string {
  const name = stepName(tree, node);
  let ordinal = 0;
  let count = 0;
  for (const sibling of siblings) {
    if (sibling.kind === node.kind && (name === '*' || stepName(tree, sibling) === name)) count++;
    if (sibling === node) ordinal = count;
  }
  return sharedStep(name, count === 1 ? 0 : ordinal);
}

function boundary({ flags }: ElementNode): string {
  if (flags & Flag.shadowHost) return '/#shadow-root';
  return flags & Flag.frame ? '/#document' : '';
}

export function pathOf(tree: Tree, node: TreeNode): string {
  let paths = knownPaths.get(tree);
  if (!paths) knownPaths.set(tree, (paths = Array<string | undefined>(tree.nodes.length).fill(undefined)));
  const known = paths[node.index];
  if (known) return known;
  const { parent } = node;
  if (!parent) return (paths[0] = `/${stepName(tree, node)}`);
  const prefix = pathOf(tree, parent) + boundary(parent);
  if (parent.children.length <= FEW_CHILDREN)
    return (paths[node.index] = prefix + ownStep(tree, node, parent.children));
  for (const [index, step] of childSteps(tree, parent.children).entries())
    paths[parent.children[index]!.index] = `${prefix}/${step}`;
  return paths[node.index]!;
}

/** What a node path names: a node's text, one of its attributes, or its form value. */
export interface Target {
  node: TreeNode;
  attribute?: string;
  formValue?: true;
}

const knownSteps = new WeakMap<ElementNode, Map<string, TreeNode>>();

function childAt(tree: Tree, parent: ElementNode, step: string): TreeNode | undefined {
  let children = knownSteps.get(parent);
  if (!children) {
    children = new Map(
      childSteps(tree, parent.children).map((each, index) => [each, parent.children[index]!]),
    );
    knownSteps.set(parent, children);
  }
  return children.get(step);
}

/** The inverse of `pathOf`. */
export function resolvePath(tree: Tree, path: string): Target | undefined {
  const [, rootStep, ...steps] = path.split('/');
  let node: TreeNode | undefined = rootStep === stepName(tree, tree.root) ? tree.root : undefined;
  for (const step of steps) {
    if (node?.kind !== 'element') return undefined;
    if (step === FORM_VALUE_STEP) return { node, formValue: true };
    if (step.startsWith('@')) return { node, attribute: step.slice(1) };
    if (!step.startsWith('#')) node = childAt(tree, node, step);
  }
  return node && { node };
}
