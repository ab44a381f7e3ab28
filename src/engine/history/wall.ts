import { courseOf, gateOf, readStage } from '../crawl/read.ts';
import type { Definition } from '../formats/definition.ts';
import { TRIAL } from '../plan/extract.ts';
import type { Tree } from '../tree/tree.ts';

/** Whether the page asks to sign in, or for a human, in place of showing what the definition reads. */
export function isWall(definition: Definition, tree: Tree): boolean {
  if (tree.snapshot.kind !== 'html' || !gateOf(tree)) return false;
  return readStage(definition, courseOf(definition).start, tree, TRIAL).bare;
}
