// Which lists may show the same row. "Open" and "All" do, while two accounts may each have an order 1001.
import { differingSettings, isOnWeb, relationOf, type ListId } from '../../diff/same-list.ts';

/**
 * - `overlapping`: views of the same rows.
 * - `periods`: different years or months of them, where only a row's own date or key can show that it is in both.
 * - `apart`: any other two.
 */
export type Kinship = 'overlapping' | 'periods' | 'apart';

/** Settings that choose among one owner's rows. One that is not known here keeps rows apart, which loses none. */
const NARROWS =
  /(^|[^a-z])(q|s|query|search|term|keywords?|status|state|show|view|tab|type|filter|from|to|since|until|start|end|after|before|days)([^a-z]|$)|date|year|month|period|range|time/;
const NAMES_OWNER = /account|customer|client|card|user|owner|member|contract/;
const YEAR = /(^|\D)(19|20)\d\d(\D|$)/;
const PERIOD = /^(year-?)?[\d/.-]+$|\b(days?|weeks?|months?|years?)\b/i;

export function kinshipOf(a: ListId, b: ListId): Kinship {
  // A file that was downloaded again has another name.
  if (a.page !== b.page && (isOnWeb(a) || isOnWeb(b))) return 'apart';
  let kinship: Kinship = 'overlapping';
  for (const [written, ...values] of differingSettings(a, b)) {
    const name = written.replace(/(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase();
    const isPeriod = values.some((value) => PERIOD.test(value) && (YEAR.test(value) || /\p{L}/u.test(value)));
    if (NAMES_OWNER.test(name) || !(NARROWS.test(name) || isPeriod)) return 'apart';
    if (values.every((value) => YEAR.test(value))) kinship = 'periods';
  }
  return kinship;
}

/** The table tells inputs apart by itself, and takes all saved files for copies of one list. */
export function asSeen(list: ListId): ListId {
  const { inputs: _inputs, ...rest } = list;
  return isOnWeb(list) ? rest : { ...rest, page: '', query: {} };
}

export function isSameList(a: ListId, b: ListId): boolean {
  return (a.at <= b.at ? relationOf(a, b) : relationOf(b, a)).kind !== 'other';
}
