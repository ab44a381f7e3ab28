// A batch leaves without its page, so it notes which values in its addresses the page gave away as tokens.
import { namesSubject, parametersOf } from '../address-tokens.ts';
import { looksMachineMade, looksRandom } from '../token-values.ts';
import { declaredBy, heldBy, isHiddenHolder } from '../tree/declared-tokens.ts';
import { attributeOf, type ElementNode, type Tree } from '../tree/tree.ts';
import type { Batch, Fact } from './batch.ts';

/** Where pages declare tokens. A look at every attribute of every element would slow each reading. */
const HOLDERS = new Set(['meta', 'input', 'html', 'body', 'form']);

const holdersIn = (tree: Tree): ElementNode[] =>
  tree.nodes.filter((node): node is ElementNode => node.kind === 'element' && HOLDERS.has(node.name));

export const tokensDeclaredIn = (tree: Tree, holders = holdersIn(tree)): string[] =>
  holders.flatMap((element) => declaredBy(tree, element)).filter(looksMachineMade);

export function tokensOfPage(tree: Tree, url: string, facts: Fact[]): Pick<Batch, 'tokens'> {
  const holders = tree.snapshot.kind === 'html' ? holdersIn(tree) : [];
  const declared = new Set(tokensDeclaredIn(tree, holders));
  const unnamed = holders.filter(
    (each) => isHiddenHolder(each) && !namesSubject(attributeOf(each, 'name') ?? ''),
  );
  const hidden = new Set(unnamed.flatMap((element) => heldBy(tree, element)).filter(looksRandom));
  if (!declared.size && !hidden.size) return {};
  const tokens = new Set<string>();
  for (const address of [url, ...facts.flatMap(({ value }) => (/[/=]/.test(value) ? value : []))]) {
    for (const segment of address.split(/[/?#;]/)) if (declared.has(segment)) tokens.add(segment);
    for (const [name, value] of parametersOf(address))
      if (declared.has(value) || (hidden.has(value) && !namesSubject(name))) tokens.add(value);
  }
  return tokens.size ? { tokens: [...tokens] } : {};
}
