// The Worker's side of the history calls. Their code is loaded by the Worker that needs it, and by no other.
import { isWall } from '../engine/history/wall.ts';
import { buildTree } from '../engine/tree/tree.ts';
import type { Handlers } from '../protocol/rpc.ts';
import type { HistoryEngineCalls } from '../protocol/history.ts';
import { definitionOf } from '../model/compile-cache.ts';
import { firstShown } from './evaluate.ts';
import { stitchFrames } from './stitch.ts';

const browsing = async () => (await import('./run-queries.ts')).runQueryHandlers;
const rereading = async () => (await import('./reextract.ts')).reextractHandlers;

export const historyHandlers: Handlers<HistoryEngineCalls> = {
  findRows: async (request) => (await browsing()).findRows(request, null),
  compareRuns: async (request) => (await browsing()).compareRuns(request, null),
  exportChanges: async (request) => (await browsing()).exportChanges(request, null),
  followField: async (request) => (await browsing()).followField(request, null),
  runAgain: async (request) => (await rereading()).runAgain(request, null),
  tryVersion: async (request) => (await rereading()).tryVersion(request, null),
  proposeRepair: async (request) => (await rereading()).proposeRepair(request, null),
  async isWall({ reading, definition, acted }) {
    const tree = buildTree((await stitchFrames(reading)).snapshot);
    const target = definition.actions[0]?.selector;
    return isWall(definitionOf(definition), tree) && (acted || !target || !firstShown(tree, target));
  },
};
