// Names, ids and attributes: css-select's work, through an adapter over the tree.
import { compile, type Options } from 'css-select';
import { AttributeAction, SelectorType, type Selector } from 'css-what';
import {
  attributeOf,
  isElement,
  textContent,
  type ElementNode,
  type Tree,
  type TreeNode,
} from '../../tree/tree.ts';
import { isForeign, isXml, withoutPrefix } from '../names.ts';
import type { Test } from './context.ts';

type Adapter = NonNullable<Options<TreeNode, ElementNode>['adapter']>;

function adapter(getName: Adapter['getName'], getAttributeValue: Adapter['getAttributeValue']): Adapter {
  return {
    getName,
    getAttributeValue,
    hasAttrib: (element, name) => getAttributeValue(element, name) !== undefined,
    isTag: isElement,
    getText: textContent,
    getParent: ({ parent }) => parent,
    getChildren: (node) => (isElement(node) ? node.children : []),
    getSiblings: (node) => node.parent?.children ?? [node],
    removeSubsets: (nodes) => nodes,
  };
}

// css-select asks for HTML names in lower case, which SVG's `viewBox` and `foreignObject` are not.
const HTML_ADAPTER = adapter(
  (element) => (isForeign(element) ? element.name.toLowerCase() : element.name),
  (element, name) => {
    if (!isForeign(element)) return attributeOf(element, name);
    const { attributes } = element;
    const at = attributes.findIndex((each, index) => index % 2 === 0 && each.toLowerCase() === name);
    return at < 0 ? undefined : attributes[at + 1];
  },
);
const XML_ADAPTER = adapter(({ name }) => withoutPrefix(name), attributeOf);

function endsWord(text: string, at: number): boolean {
  if (at < 0 || at === text.length) return true;
  const code = text.charCodeAt(at);
  return code === 0x20 || (code >= 0x09 && code <= 0x0d && code !== 0x0b);
}

/** Only ASCII spaces part class names. css-select would part them at a no-break space too. */
function classTest(name: string): Test {
  return (element) => {
    const classes = attributeOf(element, 'class');
    if (classes === undefined) return false;
    for (let at = classes.indexOf(name); at >= 0; at = classes.indexOf(name, at + 1)) {
      if (endsWord(classes, at - 1) && endsWord(classes, at + name.length)) return true;
    }
    return false;
  };
}

export function simpleTest(part: Selector, tree: Tree): Test {
  const xmlMode = isXml(tree);
  const options = { xmlMode, adapter: xmlMode ? XML_ADAPTER : HTML_ADAPTER };
  const namespace = 'namespace' in part ? part.namespace : null;
  if (namespace !== null && namespace !== '*')
    throw new Error('CSS has no way to declare a namespace prefix. Use XPath');
  // `dc\:title` is how people ask for a name with its prefix.
  if (part.type === SelectorType.Tag && xmlMode && part.name.includes(':'))
    return ({ name }) => name === part.name;
  if (part.type === SelectorType.Attribute && part.action === AttributeAction.Element) {
    if (!/^[^ \t\n\f\r]+$/.test(part.value)) return () => false;
    if (part.name === 'class' && part.ignoreCase !== true) return classTest(part.value);
  }
  // css-select changes the tokens that it is given.
  const token = { ...part, namespace: null };
  if (part.type !== SelectorType.Attribute || !namespace) return compile([[token]], options);
  const anyPrefix = ({ attributes }: ElementNode, name: string): string | undefined => {
    const at = attributes.findIndex((each, index) => index % 2 === 0 && withoutPrefix(each) === name);
    return at < 0 ? undefined : attributes[at + 1];
  };
  return compile([[token]], { xmlMode, adapter: adapter(options.adapter.getName, anyPrefix) });
}
