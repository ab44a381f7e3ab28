// One level of `forEach` as it is written. It stands apart so that the panel need not load zod to show one.
import { z } from 'zod';
import { text } from '../schema.ts';
import { actionSchema } from './actions.ts';
import { MAX_INPUTS } from './for-each.ts';

const column = text.describe('The column that says which input a row came from');
const submit = text.optional().describe('The button to press after each choice, if there is one');
const chosen = {
  only: z.array(text).min(1).optional().describe('The labels to read. Without it, all that the page offers.'),
  except: z.array(text).optional().describe('Labels to leave out, such as "All years"'),
};
const values = z.array(text).max(MAX_INPUTS).optional();

export const levelSchema = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('option').describe('Each option of a menu'),
    column,
    selector: text.describe('A <select>, a list box, or the button that opens a menu'),
    options: text.optional().describe('The options of a menu that is no <select> and has no ARIA roles'),
    submit,
    ...chosen,
  }),
  z.strictObject({
    type: z.literal('link').describe('Each link, tab or radio button of a group'),
    column,
    selector: text.describe('Finds every member of the group'),
    submit,
    ...chosen,
  }),
  z.strictObject({
    type: z.literal('address').describe('Each address of a list'),
    column,
    values: values.describe('The addresses, unless the caller gives them'),
  }),
  z.strictObject({
    type: z.literal('term').describe('Each search term of a list'),
    column,
    values: values.describe('The terms, unless the caller gives them'),
    selector: text.optional().describe('The search box'),
    submit: submit.describe('The button that searches. Without it, Enter is pressed.'),
    template: text.optional().describe('In place of "selector": an address with {term} for the term'),
  }),
  z.strictObject({
    type: z.literal('view').describe('Each of some views, reached from the start page by its own steps'),
    column: column.optional().describe('Without it, a row that comes up in several views is kept once'),
    views: z
      .array(
        z.strictObject({
          label: text.describe('Names the view'),
          url: text.optional().describe('Where its steps begin, if not on the start page'),
          actions: z.array(actionSchema).optional().describe('The steps that lead to it'),
        }),
      )
      .min(1)
      .max(MAX_INPUTS)
      .describe('Each with a "label", its "actions", and a "url" if it begins elsewhere'),
  }),
]);
