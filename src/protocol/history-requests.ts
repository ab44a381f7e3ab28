import './zod-setup.ts';
import { z } from 'zod';
import { text } from '../engine/schema.ts';
import { CHANGE_KINDS } from '../engine/diff/list.ts';
import { FILTER_TESTS } from '../engine/history/query.ts';
import { PERIODS } from '../engine/history/timetable.ts';

const count = z.int().min(0);
const family = z.object({
  engine: z.enum(['factpin', 'facts', 'rules', 'crawl', 'imprint']),
  parser_id: text,
});
const identity = family.extend({ version: text });
const pair = { before: text, after: text };
const window = { start: count, end: count };
const recordName = z.object({ record: z.string().nullable(), key: z.string().nullable() });
const schedule = z.object({ id: text });

export const HISTORY_REQUESTS = {
  findRows: z.object({
    runId: text,
    table: z.string().nullable(),
    query: z.object({
      text: z.string(),
      filter: z.object({ column: count, test: z.enum(FILTER_TESTS), value: z.string() }).optional(),
      sort: z.object({ column: count, descending: z.boolean() }).optional(),
    }),
    ...window,
  }),
  compareRuns: z.object({ ...pair, ...window, kind: z.enum(CHANGE_KINDS).optional() }),
  exportChanges: z.object({ ...pair, format: z.enum(['json', 'jsonl', 'csv', 'xlsx', 'md', 'tsv']) }),
  followField: recordName.extend({ runId: text, parents: z.array(recordName), field: text }),
  runAgain: z.object({ runId: text, definition: identity }),
  tryVersion: z.object({ text: z.string(), against: identity }),
  proposeRepair: z.object({ runId: text }),
  saveSchedule: schedule.extend({
    definition: family,
    url: z.url({ protocol: /^https?$/ }),
    timetable: z.object({
      every: z.enum(PERIODS),
      weekday: count.max(6),
      hour: count.max(23),
      minute: count.max(59),
    }),
  }),
  deleteSchedule: schedule,
  runScheduleNow: schedule,
  dismissNews: schedule,
};
