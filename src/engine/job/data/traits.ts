/**
 * The kinds of value in a list: a code, an empty member, a negative number, a record that is out of order. A page may
 * draw each kind in its own way, or hide its rows, so each must be seen drawn once. That goes for members that no
 * column shows too: they are what pages filter by, and what gives an amount its sign or currency.
 */
import { codeOf, isEmpty, type Scalar } from '../../plan/data/forms.ts';
import type { RecordList } from './records.ts';

const MAX_CODES = 24;
/** A page may cut a long text short. From here on, each doubling of the length is another kind. */
const LONG_TEXT = 32;
const NUMBER = /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i;
/** Many servers write the first or the last day that they know for "never". */
const PLACEHOLDER_DAY = /^(0\d{3}|1[0-8]\d\d|1900|1970|[3-9]\d{3}|2[1-9]\d\d)-\d\d-\d\d/;

/** What a column makes of the member. An address has characters that must be escaped. */
export type Use = 'text' | 'address' | 'number';

/** Whether the member has at most so many values, which recur. */
export function isCode(list: RecordList, member: string, most = MAX_CODES): boolean {
  const texts = new Set<string | undefined>();
  const cells = list.cells(member);
  for (let index = 0; index < list.length; index++)
    if (texts.add(cells[index]?.text).size > Math.min(most, list.length / 2)) return false;
  return true;
}

function addKinds(kinds: string[], cell: Scalar | undefined, isCoded: boolean, use: Use | undefined): void {
  if (!cell) return void kinds.push('absent');
  if (isCoded || isEmpty(cell)) return void kinds.push(`= ${codeOf(cell)}`);
  const { kind, text } = cell;
  kinds.push(kind);
  if (NUMBER.test(text)) {
    const number = Number(text);
    kinds.push(number < 0 ? 'negative' : number ? 'positive' : 'zero');
    // Large numbers are often shortened, as to 1.2M.
    const isAmount = use === 'number' || (use === 'text' && kind === 'number');
    for (let size = 1000; isAmount && size <= Math.abs(number) && size < 1e19; size *= 1000)
      kinds.push(`≥ ${size}`);
  } else if (use) {
    for (let length = LONG_TEXT; length < text.length; length *= 2) kinds.push(`longer than ${length}`);
    if (/<[a-z/]|&#?\w+;/i.test(text)) kinds.push('markup');
    if (text.includes('\n')) kinds.push('lines');
    if (PLACEHOLDER_DAY.test(text)) kinds.push('placeholder');
    if (use === 'address' && /[^\w./:-]/.test(text)) kinds.push('escaped');
  }
}

/** A page that sorts its rows, or numbers them itself, agrees with a list for as long as that keeps its order. */
function orderOf(
  before: Scalar | undefined,
  cell: Scalar | undefined,
  use: Use | undefined,
): string | undefined {
  if (isEmpty(before) || isEmpty(cell) || before!.text === cell!.text) return undefined;
  if (cell!.kind !== 'number') return cell!.text < before!.text ? 'falls' : 'rises';
  const step = Number(cell!.text) - Number(before!.text);
  return step < 0 ? 'falls' : use && step === 1 ? 'counts on' : 'rises';
}

/** Each kind of value in the list, with the first record that has it, and whether a drawn row does. */
export function traitsOf(
  list: RecordList,
  uses: ReadonlyMap<string, Use>,
  isDrawn: (index: number) => boolean,
): Map<string, { index: number; isDrawn: boolean }> {
  const traits = new Map<string, { index: number; isDrawn: boolean }>();
  const drawn = list.texts.map((_, index) => isDrawn(index));
  for (const member of list.members) {
    const [cells, use, isCoded] = [list.cells(member), uses.get(member), isCode(list, member)];
    const own = new Map<string, { index: number; isDrawn: boolean }>();
    const note = (kind: string, index: number, isShown: boolean): void => {
      const known = own.get(kind);
      if (known) known.isDrawn ||= isShown;
      else own.set(kind, { index, isDrawn: isShown });
    };
    const kinds: string[] = [];
    for (let index = 0; index < list.length; index++) {
      kinds.length = 0;
      addKinds(kinds, cells[index], isCoded, use);
      for (const kind of kinds) note(kind, index, drawn[index]!);
      const order = orderOf(cells[index - 1], cells[index], use);
      if (order) note(order, index, drawn[index]! && drawn[index - 1]!);
    }
    for (const [kind, trait] of own) traits.set(`${member} ${kind}`, trait);
  }
  return traits;
}
