import { isWall } from '../engine/history/wall.ts';
import { buildTree } from '../engine/tree/tree.ts';
import type { Handlers } from '../protocol/rpc.ts';
import type { EngineCalls } from '../protocol/engine.ts';
import { definitionOf } from '../model/compile-cache.ts';
import { firstShown } from './evaluate.ts';
import { stitchFrames } from './stitch.ts';

export const wallHandlers: Handlers<Pick<EngineCalls, 'isWall'>> = {
  async isWall({ reading, definition, acted }) {
    const tree = buildTree((await stitchFrames(reading)).snapshot);
    const target = definition.actions[0]?.selector;
    return isWall(definitionOf(definition), tree) && (acted || !target || !firstShown(tree, target));
  },
};
