// The keys about crawling that our own format and the crawl config spell alike, and our paging.
import { z } from 'zod';
import type { CrawlLimits } from '../run/crawl-plan.ts';
import { text } from '../schema.ts';

export const pagingSchema = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('next'),
    selector: text
      .optional()
      .describe('The link or button to the next page, where that is not found by itself'),
  }),
  z.strictObject({
    type: z.literal('more'),
    selector: text.optional().describe('The button that adds rows, where that is not found by itself'),
  }),
  z.strictObject({ type: z.literal('none').describe('One page is all that is wanted') }),
  z.strictObject({
    type: z.literal('scroll'),
    selector: text.optional().describe('What scrolls, where that is not found by itself'),
  }),
  z.strictObject({
    type: z.literal('parameter'),
    name: text.optional().describe('The query parameter that holds the number'),
    template: text.optional().describe('In place of "name": an address with {page} for the number'),
    first: z
      .int()
      .min(0)
      .optional()
      .describe('The number of the start page, if its address has none; 1 by default'),
    step: z.int().min(1).optional(),
    last: z.int().min(0).optional().describe('Without it, the first empty page ends the list'),
  }),
]);

/** The lines of a detail page go on by a link or a button. */
export const detailPagingSchema = z.discriminatedUnion('type', [
  pagingSchema.options[0],
  pagingSchema.options[1],
  pagingSchema.options[2],
]);

type LimitsSchema = z.ZodObject<Record<keyof CrawlLimits, z.ZodOptional<z.ZodInt>>, z.core.$strict>;

export const limitsSchema = (most: number): LimitsSchema => {
  const limit = z.int().min(1).max(most).optional();
  return z.strictObject({
    maxPages: limit,
    maxClicks: limit,
    maxItems: limit,
    maxDurationSeconds: limit,
    maxRetries: limit,
  });
};

export const hostsSchema = z.array(
  z
    .string()
    .regex(/^[A-Za-z0-9.-]+$/, 'Give a host name alone, such as shop.example: no scheme, port or wildcard.'),
);

export const startUrlSchema = z.string().refine((address) => {
  const url = URL.parse(address);
  return !!url && /^https?:$/.test(url.protocol) && !url.username && !url.password;
}, 'Give a whole http or https URL, without credentials.');
