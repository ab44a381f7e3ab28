import { crawlPlanOf, findAuthPrompt, readPage } from '../run/read-page.ts';
import type { Definition } from '../run/definition.ts';
import { TRIAL } from '../plan/extract.ts';
import type { Tree } from '../tree/tree.ts';

/** Whether the page asks to sign in, or for a human, in place of showing what the definition reads. */
export function isWall(definition: Definition, tree: Tree): boolean {
  if (tree.snapshot.kind !== 'html' || !findAuthPrompt(tree)) return false;
  return readPage(definition, crawlPlanOf(definition).start, tree, TRIAL).lacksContent;
}
