// A batch leaves without its page, so it notes which values in its addresses the page gave away as tokens.
import { namesSubject, parametersOf } from '../address-tokens.ts';
import { looksMachineMade, looksRandom } from '../token-values.ts';
import { declaredBy, heldBy, isHiddenHolder } from '../tree/declared-tokens.ts';
import { attributeOf, type Tree } from '../tree/tree.ts';
import type { Batch, Fact } from './batch.ts';

/** Where pages declare tokens. A look at every attribute of every element would slow each reading. */
const HOLDERS = new Set(['meta', 'input', 'html', 'body', 'form']);

export function tokensOfPage(tree: Tree, url: string, facts: Fact[]): Pick<Batch, 'tokens'> {
  if (tree.snapshot.kind !== 'html') return {};
  const [declared, hidden] = [new Set<string>(), new Set<string>()];
  for (const node of tree.nodes) {
    if (node.kind !== 'element' || !HOLDERS.has(node.name)) continue;
    for (const value of declaredBy(tree, node)) if (looksMachineMade(value)) declared.add(value);
    if (!isHiddenHolder(node) || namesSubject(attributeOf(node, 'name') ?? '')) continue;
    for (const value of heldBy(tree, node)) if (looksRandom(value)) hidden.add(value);
  }
  if (!declared.size && !hidden.size) return {};
  const tokens = new Set<string>();
  for (const address of [url, ...facts.flatMap(({ value }) => (/[/=]/.test(value) ? value : []))]) {
    for (const segment of address.split(/[/?#;]/)) if (declared.has(segment)) tokens.add(segment);
    for (const [name, value] of parametersOf(address))
      if (declared.has(value) || (hidden.has(value) && !namesSubject(name))) tokens.add(value);
  }
  return tokens.size ? { tokens: [...tokens] } : {};
}
