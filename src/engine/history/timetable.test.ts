import fc from 'fast-check';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { nextTime, PERIODS } from './timetable.ts';

const HOUR_MS = 3_600_000;

beforeAll(() => void vi.stubEnv('TZ', 'Europe/Dublin'));
afterAll(() => void vi.unstubAllEnvs());

test('keeps to the clock when the clocks change, and runs once in an hour that comes twice', () => {
  const daily = (hour: number, after: string) =>
    new Date(nextTime({ every: 'day', weekday: 0, hour, minute: 30 }, Date.parse(after))).toISOString();
  expect(daily(9, '2027-03-27T09:30Z')).toBe('2027-03-28T08:30:00.000Z');
  expect(daily(1, '2027-03-27T01:30Z')).toBe('2027-03-28T01:30:00.000Z');
  expect(daily(1, '2027-10-31T00:30Z')).toBe('2027-11-01T01:30:00.000Z');
});

test('the next time is ahead, within one period, and as was asked', () => {
  const upTo = (max: number) => fc.integer({ min: 0, max });
  const timetables = fc.record({
    every: fc.constantFrom(...PERIODS),
    weekday: upTo(6),
    hour: upTo(23),
    minute: upTo(59),
  });
  fc.assert(
    fc.property(timetables, fc.integer({ min: 1.7e12, max: 1.9e12 }), (timetable, now) => {
      const next = new Date(nextTime(timetable, now));
      expect(+next).toBeGreaterThan(now);
      expect(+next - now).toBeLessThanOrEqual({ hour: 1, day: 25, week: 169 }[timetable.every] * HOUR_MS);
      expect(next.getMinutes()).toBe(timetable.minute);
      if (timetable.every === 'week') expect(next.getDay()).toBe(timetable.weekday);
    }),
  );
});
