/** Cuts a line of words wherever one cell may end and the next begin. */
import { middleY, runsOf, widthOf } from '../text/geometry.ts';
import { intoLines, phraseOf } from '../text/lines.ts';
import type { Word } from '../text/words.ts';
import type { Line, Rules } from './model.ts';
import { GAP } from './thresholds.ts';
import { isBullet, isCurrencySign, isDate, isListMarker, isNumber, isValue } from './wording.ts';

const pitchOf = (word: Word): number => widthOf(word) / word.text.length;

/** The width of a character, if both words are set in one font of fixed width. */
function fixedPitch(a: Word, b: Word): number | undefined {
  const pitch = pitchOf(a);
  const fixed = Math.abs(pitch - pitchOf(b)) < 0.01 * pitch && Math.abs(pitch / a.size - 0.6) < 0.015;
  return fixed ? pitch : undefined;
}

/** Two amounts are two cells however close they stand, unless the space is one that groups thousands. */
const areTwoAmounts = (a: Word, b: Word): boolean =>
  /\d[.,]\d+%?$/.test(a.text) && /^[-−$]?\d+[.,]\d/.test(b.text) && isNumber(a.text) && isNumber(b.text);

function phrasesOf(line: readonly Word[], { uprights }: Rules): Line {
  const y = middleY(line[0]!);
  const crossing = uprights.filter(({ top, bottom }) => top < y && bottom > y);
  const drawsSpaces = line.some((word, index) => index > 0 && word.spaced);
  const parts = (a: Word, b: Word, run: Word[]): boolean => {
    if (crossing.some(({ left }) => left > a.right - 1 && left < b.left + 1)) return true;
    const gap = b.left - a.right;
    const em = Math.max(a.size, b.size);
    if (run.length === 1 && isCurrencySign(a.text) && isValue(b.text) && /^[\d(—–-]/.test(b.text)) {
      // A sign that follows its amount was joined to that already.
      return gap > 2 * GAP.marker * em;
    }
    const marks =
      isBullet(a.text) || (a === line[0] && isListMarker(a.text) && b === line[1] && isItem(line));
    if (run.length === 1 && marks && !isValue(b.text) && !isBullet(b.text)) return gap > GAP.marker * em;
    if (areTwoAmounts(a, b)) return true;
    const endsDate = (): boolean => run[0] === line[0] && isDate(run.map(({ text }) => text).join(' '));
    // In a narrow table, the text may stand hardly further from its date than a space would put it.
    if (drawsSpaces && !b.spaced && gap > GAP.afterDate * em && /\d{4}/.test(a.text) && endsDate())
      return true;
    const pitch = fixedPitch(a, b);
    if (pitch) return gap > GAP.typed * pitch;
    const tight = (isNumber(a.text) && isNumber(b.text)) || (drawsSpaces && !b.spaced);
    return gap > (tight ? GAP.tight : GAP.cell) * em;
  };
  return runsOf(line, parts).map(phraseOf);
}

/** The upright words, as lines of phrases from the top down. */
export function linesOf(words: readonly Word[], rules: Rules): Line[] {
  return intoLines(words.filter(({ turn }) => turn === 0)).map((line) => phrasesOf(line, rules));
}

/** Whether only running text follows the first word. With more cells, a leading number is a column of its own. */
function isItem(line: readonly Word[]): boolean {
  return !line.some((word, index) => index > 1 && word.left - line[index - 1]!.right > GAP.cell * word.size);
}
