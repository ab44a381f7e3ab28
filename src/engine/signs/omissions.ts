// Where a page is not whole, or says that its list is not.
import { isElement, type Tree } from '../tree/tree.ts';
import { quoted } from '../wording.ts';
import { OF, toCount, WHOLE } from './count/count-words.ts';
import { ROWS } from './pager/pager-words.ts';
import type { Range } from './count/range.ts';
import type { Omission, Pager } from './signs.ts';
import type { Surroundings } from './surroundings.ts';
import { anyOf, pattern } from './patterns.ts';

/** How far from the rows, in letters shown, such a notice may stand. */
const FARTHEST = 600;

const CAPPED = pattern(
  `(?:${anyOf(`only_(?:\\p{L}+_){0,3}?(?:first|last|latest|top|newest|most_recent) (?:show|display|list)\\p{L}*_(?:only_)?(?:the_)?first
    (?:show|display)\\p{L}*_only (?:limited|truncated|capped|restricted)_(?:to|at)(?:_the_first)?
    nur_die_(?:ersten|letzten|neuesten) seule?s_les s[oó]lo_(?:se_muestran_)?l[ao]s_primer[ao]s solo_i_primi
    apenas_[ao]s_primeir[ao]s alleen_de_eerste только_первые`)}) (${WHOLE})(?! ?(?:days|months|years|characters|tage|jours))`,
);
const TRUNCATED = pattern(
  anyOf(`(?:${ROWS}|list|output)_(?:(?:was|were|is|are|has_been|have_been)_)?truncated too_many_(?:${ROWS})
    not_all_(?:${ROWS})_(?:are|can_be|could_be)_(?:shown|displayed) zu_viele_(?:${ROWS}) trop_de_(?:${ROWS})
    demasiados_(?:${ROWS})`),
);
const OF_TOTAL = pattern(`\\d(?: \\p{L}+){0,2}? (?:${OF}) \\d`);
const AT_LEAST = pattern(`^(?:(?:more than|over|about) (${WHOLE})|(${WHOLE})\\+) (?:${ROWS})(?!\\p{L})`);

export function findCutOff({ snapshot }: Tree): Omission[] {
  const message =
    'The page is cut off, so its last row may be wrong and others missing. Load or save it again.';
  return snapshot.isCutOff ? [{ code: 'cut_off', message }] : [];
}

/** "Only the first 100 results are shown", and a guess at the total where no pager leads to the rest. */
export function findShortfall(
  around: Surroundings,
  range: Range | undefined,
  pager: Pager | undefined,
  rows = around.rows.length,
): Omission[] {
  const isShort = (text: string): boolean => {
    const [, cap] = CAPPED.exec(text) ?? [];
    if (cap) return toCount(cap) === (range?.count?.total ?? rows) && !(pager && !range);
    const bound = AT_LEAST.exec(text)?.slice(1).find(Boolean);
    if (bound) return !pager && toCount(bound) >= rows;
    return TRUNCATED.test(text) && !/\b(if|when|wenn|falls|si)\b/i.test(text);
  };
  const sentences = around.nodes.flatMap((node) =>
    isElement(node) ||
    around.length(node) < 15 ||
    around.length(node) > 300 ||
    around.distance(node) > FARTHEST
      ? []
      : { node, text: around.text(node) },
  );
  const notice =
    [...around.lines, ...sentences].find(
      ({ node, text }) => around.distance(node) < FARTHEST && isShort(text) && !around.isForeign(node),
    ) ?? (range?.goesOn && range.isExact && !pager ? range : undefined);
  if (!notice) return [];
  const message = `The page says ${quoted(notice.text)}, so it does not show the whole list. Narrow the list, and read it in parts.`;
  // "The first 20 of 20" has a count that does speak for the whole list.
  const isCapped = (CAPPED.test(notice.text) || TRUNCATED.test(notice.text)) && !OF_TOTAL.test(notice.text);
  return [{ code: isCapped ? 'capped_list' : 'unread_rows', message }];
}
