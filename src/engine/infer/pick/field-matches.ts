// The elements that the fields of a definition read on a page.
import { compileDefinition } from '../../formats/compile.ts';
import type { FactpinDefinition } from '../../formats/factpin/schema.ts';
import { addTo } from '../../grouping.ts';
import { extract, TRIAL } from '../../plan/extract.ts';
import { resolvePath } from '../../tree/path.ts';
import { closest, type ElementNode, type Tree } from '../../tree/tree.ts';

/** By the field's id, in page order. Those whose text could not be converted count too. */
export function fieldMatches(tree: Tree, definition: FactpinDefinition): Map<string, ElementNode[]> {
  const matches = new Map<string, ElementNode[]>();
  if (!definition.fields?.length && !definition.records?.length) return matches;
  const { facts, resolutions } = extract(compileDefinition(definition), tree, TRIAL);
  for (const { field, evidences } of [...facts, ...resolutions]) {
    const target = evidences[0] && resolvePath(tree, evidences[0].location?.nodePath ?? '');
    if (target)
      addTo(
        matches,
        field,
        closest(target.node, () => true)!,
      );
  }
  return matches;
}
