import { z } from 'zod';
import { actionSchema } from '../../run/actions.ts';
import { levelSchema } from '../../run/for-each.ts';
import { conditionSchema } from '../conditions.ts';
import { hostsSchema, limitsSchema, pagingSchema, startUrlSchema } from '../crawl-keys.ts';
import { jsonPathSchema, namespacesSchema, text } from '../../schema.ts';
import { transformSchema } from '../../values/transforms.ts';

const oneSelector = z.union([text, z.strictObject({ xpath: text })]);
const selector = z
  .union([...oneSelector.options, z.array(oneSelector).min(1)])
  .describe('CSS, {"xpath": …}, or a list of these in which the later ones are fallbacks');

const column = z.union([text, z.int().min(1)]);
const place = z
  .strictObject({ selector: selector.optional(), attribute: text.optional(), column: column.optional() })
  .meta({ id: 'place' });

const fieldSchema = z
  .strictObject({
    id: text.describe('The column name'),
    selector: selector.optional(),
    attribute: text.optional().describe('Read this attribute in place of the text'),
    json: jsonPathSchema.optional().describe('A path into JSON; "*" visits every item'),
    column: column.optional().describe("In a table record: the header's text, or a position from 1"),
    optionalColumn: z
      .boolean()
      .optional()
      .describe('Some pages have no such header, which is then not reported'),
    within: selector.optional().describe('Read in the nearest match around the record, such as its card'),
    under: selector
      .optional()
      .describe('Read in the last match before the record: the heading that it follows'),
    fillDown: z.boolean().optional().describe('A row without a value takes that of the row above'),
    line: z
      .union([z.int().min(1), z.string().regex(/^[1-9]\d*\+$/)])
      .optional()
      .describe('Only this line, from 1. "3+" is the third and all later ones.'),
    except: z.array(text).optional().describe('With "line": labels whose values are not counted as lines'),
    label: text.optional().describe('Only the words after this label and its colon'),
    rightOf: text.optional().describe('In a PDF: the value that is printed to the right of this label'),
    below: text.optional().describe('In a PDF: the value that is printed under this label'),
    pattern: text.optional().describe('A pattern such as /(?<value>\\d+) left/'),
    type: z
      .enum(['string', 'number', 'integer', 'money', 'percent', 'date', 'datetime', 'url', 'boolean'])
      .optional(),
    cardinality: z.enum(['one', 'first', 'list']).optional(),
    required: z.boolean().optional(),
    locale: text.optional(),
    empty: z.array(text).optional().describe('Texts that stand for no value, such as "n/a"'),
    sign: place.optional().describe("Where the amount's minus, or its debit or credit mark, is printed"),
    negative: z.enum(['debit', 'credit']).optional().describe('Which mark makes the amount negative'),
    minus: place.optional().describe('An amount to subtract, such as the Debit column'),
    plus: place.optional().describe('An amount to add, such as a Debit column that prints its own minus'),
    struck: z.boolean().optional().describe('Whether to read a price that is struck through'),
    century: z.enum(['past', 'near', 'future']).optional().describe('Where a year of two digits lies'),
    lazy: z
      .boolean()
      .optional()
      .describe('With "attribute": "src", take the address that a lazy image keeps aside'),
    transforms: z.array(transformSchema).optional(),
    when: conditionSchema.optional(),
    requiredWhen: conditionSchema.optional(),
  })
  .meta({ id: 'field' });

const recordSchema = z
  .strictObject({
    name: text,
    selector: selector.optional(),
    table: selector.optional().describe('One record for each data row of these tables'),
    attribute: text.optional().describe('With "json": the attribute that holds it'),
    json: jsonPathSchema.optional().describe('One record for each JSON value at this path'),
    key: z
      .union([text, z.array(text).min(1)])
      .optional()
      .describe('The fields that tell one record from another'),
    keyIsGuess: z
      .boolean()
      .optional()
      .describe('The key pairs rows in a diff, but never merges or faults them'),
    skippedRows: z
      .array(oneSelector)
      .optional()
      .describe('A row in which one of these finds something is left out'),
    lineItems: z
      .boolean()
      .optional()
      .describe('With "table": the rows are the items of an invoice, so its tax and totals are left out'),
    skippedColumns: z
      .array(text)
      .optional()
      .describe('With "table": the headers that are left out. Any other that has values is reported.'),
    required: z.boolean().optional(),
    fields: z.array(fieldSchema),
    get records() {
      return z.array(recordSchema).optional();
    },
    get follow() {
      return followSchema.optional();
    },
  })
  .meta({ id: 'record' });

const followSchema = z
  .strictObject({
    field: text.describe("The record's field that holds the address of its detail page"),
    ready: text.optional().describe('A selector to wait for on that page'),
    fields: z.array(fieldSchema).optional(),
    get records() {
      return z.array(recordSchema).optional();
    },
    get follow() {
      return followSchema.optional();
    },
  })
  .meta({ id: 'follow' });

export const factpinSchema = z.strictObject({
  factpin: z.literal(1),
  id: text.optional(),
  version: z.union([text, z.number()]).optional(),
  name: text.optional(),
  provisional: z
    .boolean()
    .optional()
    .describe('Guessed from one page: the first run of the whole list settles the columns and types'),
  match: z.strictObject({ urls: z.array(text).optional(), selectors: z.array(text).optional() }).optional(),
  locale: text.optional().describe('How numbers and dates are written, such as de-DE'),
  namespaces: namespacesSchema.optional(),
  actions: z.array(actionSchema).optional(),
  ready: text.optional().describe('A selector to wait for after the actions'),
  fields: z.array(fieldSchema).optional(),
  records: z.array(recordSchema).optional(),
  url: startUrlSchema.optional().describe('Where a crawl starts, if not on the open page'),
  forEach: z
    .array(levelSchema)
    .min(1)
    .max(4)
    .optional()
    .describe('Read the list once for each of these inputs. Later levels nest inside earlier ones.'),
  paging: pagingSchema.optional(),
  expectedCount: fieldSchema
    .pick({ selector: true, attribute: true, json: true, pattern: true, transforms: true })
    .extend({ record: text.optional().describe('The record that is counted; the first by default') })
    .optional()
    .describe('Where the page says how many records there are in all'),
  limits: limitsSchema(10_000_000).optional(),
  allowedHosts: hostsSchema.optional(),
  totals: z
    .array(z.strictObject({ sum: text, equals: text }))
    .optional()
    .describe('The column "sum" must add up to the field "equals"'),
});

export type FactpinDefinition = z.infer<typeof factpinSchema>;
export type FactpinRecord = z.infer<typeof recordSchema>;
export type FactpinField = z.infer<typeof fieldSchema>;
export type FactpinSelector = z.infer<typeof selector>;
