// The time of day that follows or precedes a date.

export interface Time {
  /** `hh:mm:ss` with any fraction. Undefined for a time that no clock shows, such as 25:00 or 13 pm. */
  clock: string | undefined;
  /** `Z`, an offset, or empty when the text names no zone. Several where its abbreviation is shared. */
  zones: string[];
}

const ZONES: Record<string, string> = {
  Z: 'z ut utc gmt wet',
  '+01:00': 'cet mez west',
  '+02:00': 'cest mesz eet sast',
  '+03:00': 'eest msk',
  '+07:00': 'wib',
  '+08:00': 'awst hkt sgt',
  '+09:00': 'jst kst',
  '+09:30': 'acst',
  '+10:00': 'aest',
  '+10:30': 'acdt',
  '+11:00': 'aedt',
  '+12:00': 'nzst',
  '+13:00': 'nzdt',
  '-03:00': 'brt',
  '-04:00': 'edt',
  '-05:00': 'est cdt',
  '-06:00': 'mdt',
  '-07:00': 'mst pdt',
  '-08:00': 'akdt',
  '-09:00': 'akst',
  '-10:00': 'hst',
};

/** Abbreviations whose meaning depends on the region. `else` holds for any region that is not listed. */
const SHARED_ZONES: Record<string, Record<string, string>> = {
  bst: { else: '+01:00', BD: '+06:00' },
  cst: { US: '-06:00', CA: '-06:00', MX: '-06:00', CN: '+08:00', TW: '+08:00' },
  ist: { IN: '+05:30', IE: '+01:00', IL: '+02:00' },
  pst: { else: '-08:00', PH: '+08:00', PK: '+05:00' },
};

const OFFSETS = new Map(
  Object.entries(ZONES).flatMap(([offset, names]) => names.split(' ').map((name) => [name, offset] as const)),
);

/** What stands between a date and its time. */
const LINK =
  'at|um|à|a l[ae]s?|às|alle(?: ore)?|ore|la|om|kl\\.?|klo|kell|plkst\\.|godz\\.?|ob?|v|u|pukul|lúc|в|о|' +
  'στις|בשעה|في|को|এ|เวลา|[-|·•@]';
const MORNING = '午前|上午|오전|ص|π';
const AFTERNOON = '午後|下午|오후|م|μ';
const TIME =
  `(?:(?<lead>${MORNING}|${AFTERNOON}) ?)?(?<hour>\\d{1,2})` +
  `(?:(?<mark>[:.]| ?[h時时시] ?)(?:(?<minute>\\d\\d|\\d(?=[分분]))` +
  `(?:(?:[:.]|[分분] ?)(?<second>\\d\\d|\\d(?=[秒초]))(?:[.,](?<fraction>\\d{1,9}))?[秒초]?|[分분])?)?)?` +
  `(?: ?(?<trail>[ap]\\.? ?m\\.?|[πμ]\\.μ\\.|ص|م|uhr|uur|hrs|hs?|ч\\.|น\\.))?(?: बजे)?` +
  `(?: ?(?<open>\\()?(?:(?:utc|gmt)? ?(?<sign>[+-])(?<hours>\\d\\d?)(?::?(?<minutes>\\d\\d))?|` +
  `(?<zone>${[...OFFSETS.keys(), ...Object.keys(SHARED_ZONES)].join('|')}))(?<close>\\))?)?`;

const TIME_LAST = new RegExp(`^(?<date>.{5,}?)(?:(?<=\\d)t|,? (?:(?:${LINK}) )?|(?<=[日일)]))${TIME}$`, 'i');
const TIME_FIRST = new RegExp(`^(?:lúc )?${TIME},? (?:[-|·•] )?(?<date>.{5,})$`, 'i');
const NAMED_HOUR = /(?<= )(?:(noon|midday|mittag|midi|mediodía)|midnight|mitternacht|minuit|medianoche)$/i;
const IS_MORNING = new RegExp(`^(?:a|${MORNING})`, 'i');
const IS_AFTERNOON = new RegExp(`^(?:p|${AFTERNOON})`, 'i');

type Parts = Partial<Record<string, string>>;

export const twoDigits = (number: number | string): string => String(number).padStart(2, '0');

function clockOf({ lead, trail, hour, minute = '0', second = '0', fraction }: Parts): string | undefined {
  const period = lead ?? trail ?? '';
  let hours = Number(hour);
  if (IS_MORNING.test(period) || IS_AFTERNOON.test(period)) {
    if (hours > 12) return undefined;
    hours = (hours % 12) + (IS_AFTERNOON.test(period) ? 12 : 0);
  }
  if (hours > 23 || Number(minute) > 59 || Number(second) > 59) return undefined;
  return [hours, minute, second].map(twoDigits).join(':') + (fraction ? `.${fraction}` : '');
}

function zonesOf({ sign, hours, minutes = '00', zone }: Parts, region: string | undefined): string[] {
  if (sign)
    return Number(hours) > 14 || Number(minutes) > 59 ? [] : [`${sign}${twoDigits(hours!)}:${minutes}`];
  if (!zone) return [''];
  const byRegion = SHARED_ZONES[zone.toLowerCase()];
  if (!byRegion) return [OFFSETS.get(zone.toLowerCase())!];
  const offset = byRegion[region ?? 'else'] ?? byRegion.else;
  return offset ? [offset] : [...new Set(Object.values(byRegion))];
}

function isTime(text: string, parts: Parts): boolean {
  const { lead, trail, mark, minute, second, sign, open, close, date = '' } = parts;
  if (!open !== !close || (lead && trail)) return false;
  // A bare number is no time, and nor is "10:".
  if (minute === undefined && (mark ? /[:.]/.test(mark) : !trail)) return false;
  // "10:00-12:00" is more often opening hours than a zone, except in ISO 8601 or after seconds.
  return sign !== '-' || second !== undefined || /utc|gmt/i.test(text) || /t/i.test(text[date.length] ?? '');
}

export const hourInFigures = (text: string): string =>
  text.replace(NAMED_HOUR, (_, noon) => (noon ? '12:00' : '0:00'));

/** Takes the time off either end of a text. */
export function splitTime(
  text: string,
  region: string | undefined,
): { date: string; time: Time } | undefined {
  for (const expression of [TIME_LAST, TIME_FIRST]) {
    const parts = expression.exec(text)?.groups;
    if (parts && isTime(text, parts))
      return { date: parts.date!, time: { clock: clockOf(parts), zones: zonesOf(parts, region) } };
  }
  return undefined;
}
