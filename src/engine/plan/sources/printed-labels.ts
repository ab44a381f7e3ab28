// The labels of a printed page, and what stands to the right of each and below it.
import { perTree } from '../../select/per-tree.ts';
import { closest, isElement, type ElementNode } from '../../tree/tree.ts';
import { holdsAmount, kindOf } from '../../values/classify.ts';
import { boxAround, heightOf, printedLines, wordingOf, type Phrase } from './printed-lines.ts';

export const SIDES = ['rightOf', 'below'] as const;
export type Side = (typeof SIDES)[number];

export interface PrintedLabel {
  words: Phrase;
  /** What follows it in its own phrase. */
  rest: Phrase;
  page: number;
  lines: Phrase[][];
  line: number;
  /** Its phrase's place in the line. */
  phrase: number;
}

/** In heights of a word: the most space between a label and the value below, and between the lines of a value. */
const LABEL_GAP = 1.8;
const LINE_GAP = 0.9;
/** Text in other columns may make this many lines between two lines of a value. */
const MOST_LINES_BETWEEN = 4;
const MOST_LABEL_WORDS = 8;

const CURRENCIES = new Set(Intl.supportedValuesOf('currency'));
const COLON = /[:：]$/;
const RATE = /^[(@]?\d[\d.,]* ?%\)?:?$/;
const MONTH_FIRST = /^\p{L}{3,9}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}/u;
/** As in "Invoice 14 of 3 March". */
const LEADS_TO_DATE = /^(?:of|dated|from|vom|du|del|van)$/i;

const isUnit = (text: string): boolean => /^[-−(]?\p{Sc}?$|^[CD]R$/u.test(text) || CURRENCIES.has(text);
export const hasColon = (words: Phrase): boolean => COLON.test(words.at(-1)!.text);
export const isFigure = (words: Phrase): boolean =>
  /\d/.test(wordingOf(words)) && (words.length === 1 || kindOf(wordingOf(words)) !== 'words');

/** How many of the words make a label: up to a colon or a figure. A rate is part of it, as in "VAT 20%". */
function labelLength(words: Phrase): number {
  for (const [at, { text }] of words.slice(0, MOST_LABEL_WORDS).entries()) {
    if (COLON.test(text)) return at + 1;
    const next = words[at + 1]?.text ?? '';
    if (RATE.test(text) || RATE.test(text + next)) continue;
    const startsDate = MONTH_FIRST.test(wordingOf(words.slice(at, at + 3)));
    const startsAmount = isUnit(text) && /^\P{L}*\d/u.test(next);
    if (/\d/.test(text) || startsDate || startsAmount) return at;
  }
  return words.length > MOST_LABEL_WORDS ? 0 : words.length;
}

/** Where a further label starts in the words of a value, and where the value ends before it. */
function nextLabel(words: Phrase): { end: number; start: number } {
  const colon = words.findIndex(({ text }) => COLON.test(text));
  const date = words.findIndex(
    ({ text }, at) => at > 0 && LEADS_TO_DATE.test(text) && isFigure(words.slice(0, at)),
  );
  if (date > 0 && colon < 0 && kindOf(wordingOf(words.slice(date + 1))) === 'date')
    return { end: date, start: date };
  const last = words.slice(0, Math.max(colon, 0)).findLastIndex(({ text }) => /\d|^[|·•]$/.test(text));
  if (last < 0) return { end: words.length, start: words.length };
  return { end: /\d/.test(words[last]!.text) ? last + 1 : last, start: last + 1 };
}

function labelsIn(phrase: Phrase): Pick<PrintedLabel, 'words' | 'rest'>[] {
  const labels = [];
  for (let left = phrase; left.length;) {
    const words = left.slice(0, labelLength(left));
    const after = left.slice(words.length);
    const { end, start } = nextLabel(after);
    const rest = after.slice(0, end);
    // Without a colon, words before a figure may as well begin a sentence.
    const isLabel = /[\p{L}#№]/u.test(wordingOf(words));
    if (isLabel && (hasColon(words) || rest.length < 3 || isFigure(rest))) labels.push({ words, rest });
    left = after.slice(start);
  }
  return labels;
}

export const printedLabels = perTree((tree): PrintedLabel[] =>
  [...printedLines(tree)].flatMap(([page, lines]) =>
    lines.flatMap((phrases, line) =>
      phrases.flatMap((words, phrase) =>
        labelsIn(words).map((label) => ({ ...label, page, lines, line, phrase })),
      ),
    ),
  ),
);

function startsWithLabel(phrase: Phrase): boolean {
  const length = labelLength(phrase);
  return length > 0 && hasColon(phrase.slice(0, length));
}

export const around = (words: Phrase, name: string): ElementNode | undefined =>
  closest(words[0]!.node, (element) => element.name === name) ?? undefined;

/** The nearest phrase under the words, and its line. */
function phraseUnder(
  lines: Phrase[][],
  line: number,
  words: Phrase,
  gap: number,
): { words: Phrase; line: number } | undefined {
  const box = boxAround(words);
  for (const [between, phrases] of lines.slice(line + 1, line + 2 + MOST_LINES_BETWEEN).entries()) {
    const found = phrases.find((phrase) => phrase[0]!.x0 < box.x1 && phrase.at(-1)!.x1 > box.x0);
    if (!found) continue;
    const isNear = box.y0 - boxAround(found).y1 < gap * Math.max(heightOf(box), heightOf(found[0]!));
    return isNear ? { words: found, line: line + 1 + between } : undefined;
  }
  return undefined;
}

/** Words go on in the lines right under them. A figure does not. `margin` must be clear in those lines. */
function withLaterLines(lines: Phrase[][], line: number, first: Phrase, margin?: Phrase): Phrase[] {
  const value = [first];
  if (isFigure(first)) return value;
  for (let next; (next = phraseUnder(lines, line, value.at(-1)!, LINE_GAP)); line = next.line) {
    const isBeside = (phrase: Phrase): boolean =>
      !!margin && phrase[0]!.x0 < first[0]!.x0 - heightOf(first[0]!) && phrase.at(-1)!.x1 > margin[0]!.x0;
    if (startsWithLabel(next.words) || lines[next.line]!.some(isBeside)) break;
    value.push(next.words);
  }
  return value;
}

/** Whether the value lies beyond those of the labels above and below, so that this label's own is blank. */
function isInOtherColumn({ words, lines, line }: PrintedLabel, value: Phrase): boolean {
  const height = heightOf(words[0]!);
  const ends = [lines[line - 1], lines[line + 1]].flatMap((phrases = []) => {
    const at = phrases.findIndex(
      ([first]) => Math.abs(first!.x0 - words[0]!.x0) < 1 && Math.abs(first!.y0 - words[0]!.y0) < 3 * height,
    );
    const label = phrases[at] && labelsIn(phrases[at])[0];
    return (label?.rest.length ? label.rest : label && phrases[at + 1])?.at(-1)?.x1 ?? [];
  });
  return ends.length > 0 && ends.every((end) => end + 3 * height < value[0]!.x0);
}

function valueRightOf(label: PrintedLabel): Phrase[] {
  const { words, rest, lines, line, phrase } = label;
  const later = lines[line]!.slice(phrase + 1);
  const texts = later.map(wordingOf);
  // A tax line may give its rate and its base before its amount.
  const hasRate =
    wordingOf(words).includes('%') || RATE.test(rest.length ? wordingOf(rest) : (texts[0] ?? ''));
  const amount = hasRate ? texts.findLastIndex((text) => holdsAmount(text) && !text.includes('%')) : -1;
  const from = amount > 0 && isUnit(texts[amount - 1]!) ? amount - 1 : amount;
  const [first, ...others] = amount >= 0 ? later.slice(from) : rest.length ? [rest, ...later] : later;
  if (!first || (first !== rest && startsWithLabel(first))) return [];
  // A currency or a sign may be set apart from its figure.
  const value = first === rest ? [...first] : first.slice(0, nextLabel(first).end);
  for (const next of others) {
    const joins = isUnit(wordingOf(value)) ? isFigure(next) : isFigure(value) && isUnit(wordingOf(next));
    if (!joins) break;
    value.push(...next);
  }
  if (first === rest || holdsAmount(wordingOf(value))) return withLaterLines(lines, line, value, words);
  const namesColumn =
    !isFigure(value) && !hasColon(words) && around(words, 'thead') && around(value, 'thead');
  const isHeader = namesColumn && around(words, 'tr')!.children.filter(isElement).length > 2;
  return isHeader || isInOtherColumn(label, value) ? [] : withLaterLines(lines, line, value, words);
}

function valueBelow({ words, rest, lines, line }: PrintedLabel): Phrase[] {
  const first = rest.length ? undefined : phraseUnder(lines, line, words, LABEL_GAP);
  if (!first || startsWithLabel(first.words)) return [];
  const second = isFigure(first.words) && phraseUnder(lines, first.line, first.words, LABEL_GAP);
  const headsColumn =
    second && isFigure(second.words) && around(words, 'thead') && around(second.words, 'tbody');
  return headsColumn ? [] : withLaterLines(lines, first.line, first.words);
}

/** The lines of the value, or none. */
export const valueAt = (label: PrintedLabel, side: Side): Phrase[] =>
  side === 'rightOf' ? valueRightOf(label) : valueBelow(label);
