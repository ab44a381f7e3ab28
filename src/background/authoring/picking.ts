// Finds the picker's marked elements in a fresh snapshot, asks the engine, and outlines the answer in the page.
import browser from 'webextension-polyfill';
// oxlint-disable-next-line import/default -- only the name of the built file
import follower from '../../content/follower-script.ts?script&iife';
// oxlint-disable-next-line import/default -- only the name of the built file
import picker from '../../content/picker/picker-script.ts?script&iife';
import type { AuthoringCalls } from '../../protocol/calls/panel.ts';
import type { NodeAddress } from '../../protocol/authoring.ts';
import {
  answerWithin,
  type AnswerOf,
  type Envelope,
  type Handlers,
  type RequestOf,
} from '../../protocol/rpc.ts';
import type { CapturedFrame, TabSnapshot } from '../../protocol/engine.ts';
import type { Outlines, PickerCalls } from '../../protocol/picker.ts';
import { fail, type Result } from '../../model/result.ts';
import { requireAccess } from '../tabs/access.ts';
import { callEngine } from '../engine.ts';
import { readTab, runInFrames } from '../tabs/pages.ts';
import { withLease } from '../tabs/step.ts';

const DEADLINE_MS = 10_000;

function callPicker<Name extends keyof PickerCalls>(
  tabId: number,
  { frameId, documentId, serial }: CapturedFrame,
  name: Name,
  request: Omit<RequestOf<PickerCalls, Name>, 'reading'>,
): Promise<Result<AnswerOf<PickerCalls, Name>>> {
  const envelope: Envelope = {
    channel: 'picker',
    name,
    request: { ...request, reading: { documentId, serial } },
  };
  return answerWithin(DEADLINE_MS, browser.tabs.sendMessage(tabId, envelope, { frameId }));
}

interface Marked {
  snapshot: string;
  reading: TabSnapshot;
  places: Map<string, NodeAddress>;
}

async function withMarks<T>(
  tabId: number,
  marks: string[],
  work: (marked: Marked) => Promise<T>,
): Promise<T> {
  await requireAccess(tabId);
  return withLease(tabId, async () => {
    const reading = await readTab(tabId, true);
    const [{ snapshot }, answers] = await Promise.all([
      callEngine('keepSnapshot', { reading }),
      Promise.all(reading.map((frame) => callPicker(tabId, frame, 'positions', { marks }))),
    ]);
    const places = new Map<string, NodeAddress>();
    for (const [frame, answer] of answers.entries())
      for (const [mark, position] of answer.ok ? answer.value : []) places.set(mark, [frame, position]);
    return work({ snapshot, reading, places });
  });
}

const markedNode = ({ places }: Marked, mark: string): NodeAddress =>
  places.get(mark) ??
  fail('element_gone', 'That part of the page has changed, or cannot be read.', 'Click it again.');

function outline(
  tabId: number,
  reading: TabSnapshot,
  outlines: Omit<Outlines, 'closed'>[],
): Promise<unknown> {
  const draw = (frame: CapturedFrame, index: number): Promise<unknown> => {
    const isRead = (at: number): boolean =>
      reading.some(({ owner }) => owner?.frame === index && owner.position === at);
    const closed = frame.remoteFrames.map(({ position }) => position).filter((position) => !isRead(position));
    return callPicker(tabId, frame, 'outline', {
      matches: [],
      rows: [],
      rejected: [],
      ...outlines[index],
      closed,
    });
  };
  return Promise.all(reading.map(draw));
}

export const pickingHandlers: Handlers<
  Pick<AuthoringCalls, 'injectAuthoring' | 'pickColumn' | 'pickControl'>
> = {
  async injectAuthoring({ tabId, script }) {
    await requireAccess(tabId);
    const isPicker = script === 'picker';
    await runInFrames({ target: { tabId, allFrames: isPicker }, files: [isPicker ? picker : follower] });
  },
  pickColumn({ tabId, text, current, click }) {
    const marks = [current?.examples ?? [], current?.rejected ?? [], click?.node ?? []].flat();
    return withMarks(tabId, marks, async (marked) => {
      const { snapshot, reading, places } = marked;
      const placed = (some: string[]): NodeAddress[] =>
        some.filter((mark) => places.has(mark)).map((mark) => places.get(mark)!);
      const { column, outlines } = await callEngine('pickColumn', {
        snapshot,
        reading,
        text,
        current: current && {
          ...current,
          examples: placed(current.examples),
          rejected: placed(current.rejected),
        },
        click: click && { ...click, node: markedNode(marked, click.node) },
      });
      await outline(tabId, reading, outlines);
      if (!column) return { snapshot };
      const markAt = new Map([...places].map(([mark, place]) => [place.join(), mark]));
      const named = (some: NodeAddress[]): string[] => some.map((place) => markAt.get(place.join())!);
      const pick = {
        ...column.pick,
        examples: named(column.pick.examples),
        rejected: named(column.pick.rejected),
      };
      return { snapshot, column: { ...column, pick } };
    });
  },
  pickControl: ({ tabId, mark, purpose }) =>
    withMarks(tabId, [mark], (marked) => {
      const { snapshot, reading } = marked;
      return callEngine('pickControl', { snapshot, reading, place: markedNode(marked, mark), purpose });
    }),
};
