import { z } from 'zod';
import { actionSchema } from '../../run/actions.ts';
import { MAX_LEVELS } from '../../run/for-each.ts';
import { levelSchema } from '../../run/level-schema.ts';
import { conditionSchema } from '../conditions.ts';
import {
  detailPagingSchema,
  hostsSchema,
  limitsSchema,
  pagingSchema,
  startUrlSchema,
} from '../crawl-keys.ts';
import { jsonPathSchema, namespacesSchema, text } from '../../schema.ts';
import { dataSourceSchema } from '../../tree/data-view.ts';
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
    id: text.describe("The column's name: any text, unique in its row"),
    selector: selector
      .optional()
      .describe("Where the value is, from the record's element. Without it, that element itself."),
    attribute: text.optional().describe('Read this attribute, as written, in place of the text'),
    json: jsonPathSchema
      .optional()
      .describe('A path of keys into the JSON that the attribute or the text holds; "*" visits every item'),
    member: dataSourceSchema.shape.list
      .optional()
      .describe("In place of a cell: a JSON pointer into the row's record in the page's own data"),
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
      .optional()
      .describe('What the text becomes; "string" by default'),
    cardinality: z
      .enum(['one', 'first', 'list'])
      .optional()
      .describe(
        'With "one", the default, several matches must agree. "first" takes the first, and "list" all.',
      ),
    required: z
      .boolean()
      .optional()
      .describe('A missing value makes the run Incomplete. The default is false, except for a single "key".'),
    locale: text.optional().describe("In place of the definition's locale"),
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
    transforms: z
      .array(transformSchema)
      .optional()
      .describe('Steps that clean the text before it gets its type'),
    when: conditionSchema.optional().describe('Where this condition is false, the field does not apply'),
    requiredWhen: conditionSchema
      .optional()
      .describe('The field is required only where this condition is true'),
  })
  .meta({ id: 'field' });

const recordSchema = z
  .strictObject({
    name: text.describe('Unique in the definition'),
    selector: selector
      .optional()
      .describe('One record for each shown match. A nested record matches only below its parent.'),
    table: selector
      .optional()
      .describe('In place of "selector": one record for each data row of these tables'),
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
    required: z
      .boolean()
      .optional()
      .describe(
        'Finding none makes the run Incomplete. The default is true at the top level, and false below.',
      ),
    fields: z.array(fieldSchema).describe('What to read in each'),
    get records() {
      return z.array(recordSchema).optional().describe('Records inside each, such as the items of an order');
    },
    get follow() {
      return followSchema.optional().describe('What to read on the page that each links to');
    },
  })
  .meta({ id: 'record' });

const followSchema = z
  .strictObject({
    field: text.describe("The record's field that holds the address of its detail page"),
    ready: text.optional().describe('A selector to wait for on that page'),
    paging: detailPagingSchema.optional().describe('How to reach the rest of its records'),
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
  factpin: z.literal(1).describe('The version of this format'),
  id: text.optional().describe('Identifies the definition; by default its name'),
  version: z.union([text, z.number()]).optional().describe('By default the first 12 digits of its hash'),
  name: text.optional().describe('The name that is shown'),
  provisional: z
    .boolean()
    .optional()
    .describe('Guessed from one page: the first run of the whole list settles the columns and types'),
  match: z
    .strictObject({ urls: z.array(text).optional(), selectors: z.array(text).optional() })
    .optional()
    .describe(
      'The pages that it is for: "urls" with "*" for any text, and "selectors" that must be on the page',
    ),
  locale: text.optional().describe('How numbers and dates are written, such as de-DE'),
  namespaces: namespacesSchema.optional().describe('XML prefixes for XPath, each with its URI'),
  actions: z.array(actionSchema).optional().describe('Steps to take before a live page is read'),
  ready: text.optional().describe('A selector to wait for after the actions'),
  fields: z.array(fieldSchema).optional().describe('Values of the whole page, which stand in every row'),
  records: z
    .array(recordSchema)
    .optional()
    .describe('Things that repeat. Each top-level record is a table of its own.'),
  url: startUrlSchema.optional().describe('Where a crawl starts, if not on the open page'),
  forEach: z
    .array(levelSchema)
    .min(1)
    .max(MAX_LEVELS)
    .optional()
    .describe('Read the list once for each of these inputs. Later levels nest inside earlier ones.'),
  paging: pagingSchema.optional().describe('How to reach the rest of the list'),
  data: z
    .union([z.literal(false), dataSourceSchema])
    .optional()
    .describe(
      "The response that holds the page's own data for the list, or false to read only the drawn rows",
    ),
  expectedCount: fieldSchema
    .pick({ selector: true, attribute: true, json: true, pattern: true, transforms: true })
    .extend({ record: text.optional().describe('The record that is counted; the first by default') })
    .optional()
    .describe('Where the page says how many records there are in all'),
  limits: limitsSchema(10_000_000).optional().describe('When a run gives up'),
  allowedHosts: hostsSchema
    .optional()
    .describe('The other hosts that a run may reach, if you allow them too'),
  totals: z
    .array(z.strictObject({ sum: text, equals: text }))
    .optional()
    .describe('The column "sum" must add up to the field "equals"'),
});

export type FactpinDefinition = z.infer<typeof factpinSchema>;
export type FactpinRecord = z.infer<typeof recordSchema>;
export type FactpinField = z.infer<typeof fieldSchema>;
export type FactpinSelector = z.infer<typeof selector>;
