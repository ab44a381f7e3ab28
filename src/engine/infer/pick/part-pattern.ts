// The pattern for a selected part of a text, such as the number in "Only 3 left".
import { escapePattern } from '../../values/patterns/pattern.ts';
import { maxBy, sampleOf } from '../page-index/relations.ts';

const NUMBER = "\\d(?:[\\d.,']*\\d)?";

/** The words as a pattern in which any number may stand for a number. */
const generalised = (words: string): string =>
  escapePattern(words).replace(/\d+(?:(?:\\\.|,)\d+)*/g, () => NUMBER);

/**
 * A pattern that takes `text.slice(start, end)` from `text`, and its like from as many of the column's `others`
 * as it can. Of two that take as many, the one with more words around it wins: it will not take another number.
 */
export function patternForPart(
  text: string,
  start: number,
  end: number,
  others: readonly string[],
): string | undefined {
  const part = text.slice(start, end).trim();
  if (!part || part === text) return undefined;
  const from = text.indexOf(part, start);
  const [before, after] = [text.slice(0, from), text.slice(from + part.length)];
  const nearest = (words: string, patterns: RegExp[], edge: string): string[] =>
    words ? [...patterns.map((pattern) => generalised(pattern.exec(words)?.[0] ?? '')), ''] : [edge];
  const lefts = [...nearest(before, [/\S+\s*$/u, /[^\p{L}\p{N}]+$/u], '^'), `^${generalised(before)}`];
  const rights = nearest(after, [/^\s*\S+/u, /^\s*\S+?(?=s\b)/u, /^[^\p{L}\p{N}]+/u], '$');
  const isNumber = new RegExp(`^${NUMBER}$`).test(part);
  const shapes = /\d/.test(part) ? [generalised(part)] : [];
  const sample = sampleOf(others, 200);
  const candidates = lefts.flatMap((left) =>
    rights.flatMap((right) => {
      const bounded = left.trim() && right.trim();
      const values = isNumber
        ? [...(bounded ? ['\\S+?'] : []), NUMBER]
        : [...(bounded ? ['.+?'] : []), ...shapes, '[^ ]+'];
      return values.map((value) => {
        const source = `${left}(?<value>${value})${right}`;
        const pattern = new RegExp(source, 'gu');
        const take = (each: string): string | undefined => {
          const found = [...each.matchAll(pattern)];
          return found.length === 1 ? found[0]!.groups!.value : undefined;
        };
        const taken = sample.filter((each) => (isNumber ? /\d/ : /./).test(take(each) ?? '')).length;
        const clashes = sample.filter((each) => [...each.matchAll(pattern)].length > 1).length;
        // A bare number pattern also takes the 2 of "Ships in 2 days", so words are worth some rows.
        const words = Number(/[^\s^]/.test(left)) + Number(/[^\s$]/.test(right));
        return {
          source,
          merit: take(text) === part ? (taken + 1) * (words ? 1 : 0.2) + words / 10 - clashes * 2 : -Infinity,
        };
      });
    }),
  );
  const best = maxBy(candidates, ({ merit }) => merit);
  return `/${best?.source ?? `^${escapePattern(before)}(?<value>.+?)${escapePattern(after)}$`}/u`;
}
