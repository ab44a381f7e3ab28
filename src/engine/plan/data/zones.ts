// What the clocks of a time zone show. Asking `Intl` takes microseconds, so it is asked once for some weeks.
const MINUTE_MS = 60_000;
/** No zone changes its clocks twice within this. */
const STRETCH_MS = 16 * 24 * 60 * MINUTE_MS;

/** One zone for each rule of daylight saving that is in use, or was within the last decades. */
const SAVING_ZONES =
  'Europe/London Europe/Berlin Europe/Athens Europe/Chisinau Europe/Moscow Europe/Istanbul Atlantic/Azores ' +
  'Africa/Cairo Africa/Casablanca Asia/Beirut Asia/Jerusalem Asia/Gaza Asia/Amman Asia/Tehran ' +
  'America/Nuuk America/Miquelon America/St_Johns America/Halifax America/New_York America/Havana America/Chicago ' +
  'America/Mexico_City America/Denver America/Los_Angeles America/Anchorage America/Adak America/Santiago ' +
  'America/Asuncion America/Sao_Paulo Australia/Adelaide Australia/Sydney Australia/Lord_Howe Pacific/Auckland ' +
  'Pacific/Chatham';
const PART_HOURS = '-09:30 -03:30 +03:30 +04:30 +05:30 +05:45 +06:30 +08:45 +09:30';
const WHOLE_HOURS = Array.from({ length: 27 }, (_, at) => at - 12)
  .filter(Boolean)
  .map((hours) => `${hours < 0 ? '-' : '+'}${String(Math.abs(hours)).padStart(2, '0')}:00`);

/** The clock that a timestamp is written in, whatever its offset. */
export const AS_WRITTEN = 'written';
export const ZONES = ['UTC', ...WHOLE_HOURS, ...`${PART_HOURS} ${SAVING_ZONES}`.split(' ')];

/** Of a text such as `+05:30`, `-0400` or `GMT+01:00`. */
export function offsetMsIn(text: string): number {
  const [, sign, hours = '0', minutes = '0'] = /([+-])(\d\d):?(\d\d)?(?::\d\d)?$/.exec(text) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * MINUTE_MS;
}

/** How far a zone is ahead of UTC at a moment. It is NaN for a zone that does not exist. */
type Offset = (ms: number) => number;

function offsetOfNamed(timeZone: string): Offset {
  let format: Intl.DateTimeFormat;
  try {
    format = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
  } catch {
    return () => NaN;
  }
  const ask: Offset = (ms) => offsetMsIn(format.format(ms));
  const stretches = new Map<number, { before: number; change: number; after: number }>();
  return (ms) => {
    const number = Math.floor(ms / STRETCH_MS);
    let stretch = stretches.get(number);
    if (!stretch) {
      let [early, late] = [number * STRETCH_MS, (number + 1) * STRETCH_MS];
      const [before, after] = [ask(early), ask(late)];
      while (before !== after && late - early > MINUTE_MS) {
        const middle = early + Math.floor((late - early) / 2 / MINUTE_MS) * MINUTE_MS;
        if (ask(middle) === before) early = middle;
        else late = middle;
      }
      stretches.set(number, (stretch = { before, change: late, after }));
    }
    return ms < stretch.change ? stretch.before : stretch.after;
  };
}

const known = new Map<string, Offset>();

export function offsetOf(zone: string): Offset {
  if (!/^(UTC$|[+-])/.test(zone)) return known.get(zone) ?? known.set(zone, offsetOfNamed(zone)).get(zone)!;
  const ms = offsetMsIn(zone);
  return () => ms;
}
