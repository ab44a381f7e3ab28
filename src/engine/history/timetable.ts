// When a schedule is due. Times are those on the user's clock, so 9:00 stays 9:00 when the clocks change.

export const PERIODS = ['hour', 'day', 'week'] as const;

export interface Timetable {
  every: (typeof PERIODS)[number];
  /** 0 is Sunday. Only a weekly timetable minds it, and an hourly one minds only the minute. */
  weekday: number;
  hour: number;
  minute: number;
}

const MINUTE_MS = 60_000;

/** The first time strictly after `after`, both in milliseconds since 1970. */
export function nextTime({ every, weekday, hour, minute }: Timetable, after: number): number {
  const now = new Date(after);
  if (every === 'hour') {
    const minutes = (minute - now.getMinutes() + 60) % 60 || 60;
    return (Math.floor(after / MINUTE_MS) + minutes) * MINUTE_MS;
  }
  for (let days = 0; ; days++) {
    const time = new Date(now.getFullYear(), now.getMonth(), now.getDate() + days, hour, minute);
    if (time.getTime() > after && (every === 'day' || time.getDay() === weekday)) return time.getTime();
  }
}
