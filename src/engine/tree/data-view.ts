/**
 * A data view is a snapshot of some records of a JSON response, as a page fetched them for its list. It says which
 * member gives each column and in what form, so that it can be read again without the page.
 */
import { z } from 'zod';

const member = z.string().regex(/^(\/|$)/, 'Write a JSON pointer, such as "/total".');
/** From a member as JSON writes it, to the value. */
const codes = z.array(z.tuple([z.string(), z.string()]));

export const ROUNDINGS = ['none', 'half-up', 'half-even', 'cut', 'to-fixed', 'math-round'] as const;
export type Rounding = (typeof ROUNDINGS)[number];

const textPart = z.strictObject({
  member,
  case: z.enum(['upper', 'lower']).optional(),
  pad: z.int().min(1).max(40).optional(),
});
const places = z.int().min(0).max(30);

/** A form with several roundings or zones gives a value only where they all agree. */
export const formSchema = z
  .discriminatedUnion('as', [
    z.strictObject({ as: z.literal('text'), parts: z.array(z.union([z.string(), textPart])).min(1) }),
    z.strictObject({ as: z.literal('code'), member, codes }),
    z.strictObject({
      as: z.literal('number'),
      member,
      shift: z.int().min(-30).max(30),
      sign: z.enum(['opposite', 'dropped']).optional(),
      places: z.tuple([places, places]),
      roundings: z.array(z.enum(ROUNDINGS)).min(1),
      currency: z.union([z.string(), z.strictObject({ member, codes })]).optional(),
    }),
    z.strictObject({
      as: z.literal('time'),
      member,
      from: z.enum(['text', 'seconds', 'milliseconds']),
      to: z.enum(['day', 'minute', 'second']),
      /** Separated by spaces. */
      zones: z.string().min(1),
    }),
  ])
  .meta({ id: 'form' });

export type Form = z.infer<typeof formSchema>;
export type FormAs<As extends Form['as']> = Extract<Form, { as: As }>;
export type TextPart = z.infer<typeof textPart>;

const column = z.strictObject({
  id: z.string(),
  /** A digest of the field's keys, by which it is known under another name. */
  reads: z.string(),
  /** All that the drawn rows could not tell apart. */
  forms: z.array(formSchema).min(1),
});
export type DataColumn = z.infer<typeof column>;

/** What a definition remembers of the page's own data. */
export const dataSourceSchema = z.strictObject({
  url: z.string().min(1).describe('The address of the response'),
  list: member.describe('A JSON pointer to its list of records'),
  byColumn: z.literal(true).optional().describe('It has a list of values for each column, and no records'),
  columns: z.array(column).optional().describe('How each column is made from the members, as it was learned'),
  isGrid: z.literal(true).optional().describe('The list is a grid whose length shows without scrolling'),
  seen: z.string().optional().describe('Digests of the kinds of value that were seen drawn'),
});
export type DataSource = z.infer<typeof dataSourceSchema>;

export const dataViewSchema = dataSourceSchema.extend({
  /** The place of the view's first record in the response's list. */
  index: z.int().min(0),
  /** Other views of the run come before it, or after it. */
  isLater: z.literal(true).optional(),
  goesOn: z.literal(true).optional(),
  /** How many rows of the tab agreed with their records. It is 0 where the page draws none. */
  checkedRows: z.int().min(0),
  /** Some columns or kinds of value were seen drawn only by an earlier run. */
  isAsEarlier: z.literal(true).optional(),
  /** The tab showed the same last row. */
  isEndShown: z.literal(true).optional(),
  /** The count that the page states. */
  count: z.strictObject({ total: z.int().min(0), wording: z.string() }).optional(),
  /** What the page's filters were set to. */
  filters: z.record(z.string(), z.string()).optional(),
  /** The response says that the list has further records. */
  isCutShort: z.literal(true).optional(),
});
export type DataView = z.infer<typeof dataViewSchema>;
