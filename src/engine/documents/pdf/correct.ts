/**
 * The user's own reading of recognised words. It changes the snapshot, not the rows, so that types, sums and the
 * verdict follow from it as from any other text.
 */
import { Refusal } from '../../refusal.ts';
import type { Box, Snapshot } from '../../tree/snapshot.ts';

export interface Correction {
  /** These three are those of the value's evidence. */
  page: number;
  box: Box;
  wording: string;
  /** What the picture says. To confirm the wording, it is the same. */
  text: string;
}

const spaced = (text: string): string => text.trim().replace(/\s+/g, ' ');

export function correctWords(
  snapshot: Snapshot,
  { page, box, wording, text }: Correction,
  at: Date,
): Snapshot {
  const { boxes = [], corrections = [] } = snapshot;
  const words = boxes.filter(
    ([, on, x0, y0, x1, y1, recognition]) =>
      recognition && on === page && x0 >= box.x0 && y0 >= box.y0 && x1 <= box.x1 && y1 <= box.y1,
  );
  const was = spaced(words.map(([position]) => snapshot.nodes[position]).join(' '));
  // A field may read only a part of a word, and then it must be plain which part.
  const rest = was.split(spaced(wording));
  if (!words.length || rest.length !== 2)
    throw new Refusal('bad_request', 'These words were not found on their page. Open the rows again.');
  const now = rest.join(spaced(text));
  const nodes = [...snapshot.nodes];
  const parts = now.split(' ');
  // Each word keeps its box if they are as many as before. Otherwise the first stands for them all.
  const isAligned = parts.length === words.length;
  const changed = new Map<number, (typeof boxes)[number]>();
  for (const [index, [position, , ...own]] of words.entries()) {
    nodes[position] = isAligned ? parts[index]! : index ? '' : now;
    const [x0, y0, x1, y1, before] = isAligned ? own : [box.x0, box.y0, box.x1, box.y1, own[4]];
    const recognition = now === was && before !== 'corrected' ? 'confirmed' : 'corrected';
    changed.set(position, [position, page, x0, y0, x1, y1, recognition]);
  }
  return {
    ...snapshot,
    nodes,
    boxes: boxes.map((each) => changed.get(each[0]) ?? each),
    corrections: [...corrections, { position: words[0]![0], was, now, at: at.toISOString() }],
  };
}
