// Suggests the lists in a page's responses, each with a view of its first records to preview.
import { hashOf } from '../engine/hash.ts';
import { blankDefinition } from '../engine/infer/suggest.ts';
import { undrawnDefinition } from '../engine/infer/undrawn.ts';
import { responseOf } from '../engine/job/data/records.ts';
import { findUndrawn } from '../engine/job/data/undrawn.ts';
import { dataViews } from '../engine/job/data/views.ts';
import { pageAt, TRIAL } from '../engine/plan/extract.ts';
import type { Tree } from '../engine/tree/tree.ts';
import type { Guess, PageAnswer } from '../protocol/authoring.ts';
import { keepUnsaved } from '../store/unsaved.ts';

const MAX_GUESSES = 4;
const PREVIEWED_VALUES = 50_000;

/** `answers` have the latest first. */
export async function suggestUndrawn(tree: Tree, answers: PageAnswer[]): Promise<Guess[]> {
  const responses = await Promise.all(
    answers.map(async ({ url, body }) => responseOf(url, await body.text()) ?? []),
  );
  const guesses = findUndrawn(responses.flat())
    .slice(0, MAX_GUESSES)
    .map(async ({ list, isCutShort }): Promise<Guess> => {
      const standing = { checkedRows: 0, ...(isCutShort && { isCutShort }) };
      const most = Math.ceil(PREVIEWED_VALUES / list.members.length);
      const view = dataViews(list, standing, pageAt(tree, TRIAL), most).next().value!;
      const json = new Blob([JSON.stringify(view)]);
      const snapshot = await hashOf(await json.bytes());
      await keepUnsaved(snapshot, { json });
      const { url, byColumn } = view.data!;
      const definition = undrawnDefinition(blankDefinition(tree), list, {
        url,
        list: list.pointer,
        byColumn,
      });
      const label = `${list.length} rows of the page’s own data: ${new URL(url).pathname}`;
      return { definition, label, questions: [], snapshot };
    });
  return Promise.all(guesses);
}
