// The marks that give an amount its sign: a minus, CR and DR, S and H, and their like in other languages.
import { plainForm } from '../reading.ts';

/** A side of an account. Which of the two is negative depends on whose account it is. */
export type Side = 'debit' | 'credit';
export type Mark = Side | 'minus' | 'plus';

const WORDS: Record<Mark, string> = {
  minus: '-',
  plus: '+',
  debit: 'dr db dbt dbit deb debit débit debet debito débito debe dare soll af od d s',
  credit: 'cr crd crdt cred credit crédit kredit credito crédito haber avere haben bij c h',
};

const MARKS = new Map(
  Object.entries(WORDS).flatMap(([mark, words]) =>
    words.split(' ').map((word) => [word, mark as Mark] as const),
  ),
);
const LONGEST_MARK = 10;

/** What a text means if it is nothing but a mark. */
export function markOf(text: string): Mark | undefined {
  if (text.length > LONGEST_MARK) return undefined;
  const word = plainForm(text).replace(/^\((.+)\)$|^(\p{L}+)\.$/u, '$1$2');
  // In lower case, one letter is a unit: 12 h, 5 s.
  return /^[a-z]$/.test(word) ? undefined : MARKS.get(word.toLowerCase());
}

/** One letter may also be a size, a grade or a unit, so it needs more evidence than CR does. */
export const isLetterMark = (text: string): boolean => /^\(?[A-Z][.)]?$/.test(text);

const MARK_LAST = /^(.*[\d\p{Sc}]|.*\d ?\p{L}{2,3}\.?(?= )) ?(\(\p{L}+\)|\p{L}+\.?)$/u;
const MARK_FIRST = /^(\p{L}{2,}\.?) ?(\P{L}.*|[A-Z]{3} ?\d.*)$/u;

export interface Sided {
  amount: string;
  side?: Side;
  word?: string;
}

function splitSide(text: string): Sided {
  if (text.length > 60 || !/\p{L}/u.test(text)) return { amount: text };
  const plain = plainForm(text);
  const [last, first] = [MARK_LAST.exec(plain), MARK_FIRST.exec(plain)];
  for (const [amount, word] of [
    [last?.[1], last?.[2]],
    [first?.[2], first?.[1]],
  ]) {
    const side = word && markOf(word);
    if (side === 'debit' || side === 'credit') return { amount: amount!, side, word };
  }
  return { amount: text };
}

/** Takes the debit or credit mark off either end of each amount of a column. */
export function splitSides(texts: readonly string[]): Sided[] {
  const all = texts.map(splitSide);
  const hasDebits = all.some(({ side }) => side === 'debit');
  // After rupees, "Cr" is also the crore.
  const mayBeCrore = ({ amount, word = '' }: Sided): boolean =>
    /^[Cc]r\.?$/.test(word) && /₹|Rs|INR/.test(amount);
  return all.map((each, at) => (!hasDebits && mayBeCrore(each) ? { amount: texts[at]! } : each));
}

/** An amount of a column, before its mark is applied. */
export interface Marked {
  mark: Mark | undefined;
  value: string;
}

export const isAboveZero = (value: string): boolean => !value.startsWith('-') && /[1-9]/.test(value);

/** A card statement leaves its charges bare and marks only the credits, which reduce what is owed. */
export function marksOnlyCredits(column: readonly Marked[]): boolean {
  return (
    column.some(({ mark }) => mark === 'credit') &&
    column.some(({ mark, value }) => !mark && isAboveZero(value)) &&
    !column.some(({ mark }) => mark === 'debit')
  );
}
