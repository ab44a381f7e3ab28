// The report's wording. Any release may change it, but for `state` and `moreValues`, which stand in the checked cells.
import { figure } from '../../wording.ts';

const counted = (count: number, noun: string): string => `${figure(count)} ${noun}${count === 1 ? '' : 's'}`;

/** Markup, into which only numbers and escaped text are put. */
export const say = {
  title: (name: string): string => `${name}: evidence report`,
  kind: 'Evidence report',
  findings: {
    issues: 'Why it is incomplete',
    doubts: 'What could not be verified',
    checks: 'What was checked',
  },
  counts: (records: number | undefined, values: number, pages: number): string =>
    `${records === undefined ? '' : `${counted(records, 'record')} with `}${counted(values, 'value')} from ${counted(pages, 'page')}. ` +
    'Choose a value to see the words that it came from.',
  terms: { source: 'Source', read: 'Read', definition: 'Definition', pages: 'Pages' },
  noSource: 'No page was read.',
  period: (times: string[]): string => times.join(' to '),
  definition: (id: string, version: string): string => `${id}, version ${version}`,
  differences: 'The pages in this bundle do not give all of these results again',
  problems: 'Problems',
  unreadFrame: 'This frame could not be read.',
  otherProblems: (count: number): string =>
    `${counted(count, 'other problem')}, marked in the rows or listed in the batches`,
  more: (count: number): string => `and ${figure(count)} more`,
  sampled: (shown: number, all: number): string =>
    `This report shows the first ${figure(shown)} of ${figure(all)} values`,
  unsampled: 'All of them are in the bundle’s <code>batches</code> folder, and all are checked.',
  pages: 'Pages',
  meaning:
    '<h2>What this shows</h2>\n<p>The bundle holds the saved pages, the definition that read them, and its results. ' +
    '<code>factpin verify BUNDLE.zip</code>, or “Check a bundle” in Factpin, tests that they agree with each other, ' +
    'with this report and with the hashes in <code>manifest.json</code>.</p>\n' +
    '<p><b>That shows consistency. It does not show that the site really served these pages:</b> ' +
    'whoever made the bundle could have changed a page and its results together.</p>\n',
  blanked: 'What the pages did not show was blanked, apart from the words that a value quotes.',
  whole: 'The pages are whole, with their scripts and hidden fields.',
  pageValues: 'Values',
  noRows: 'No rows.',
  row: 'Row',
  cell: (field: string, row: number): string => `${field}, row ${row}`,
  moreValues: 'and more',
  state: (state: string): string => (state === 'absent' ? 'missing' : state),
  close: 'Close',
  moreQuotes: (count: number): string => `${count} more quotes are in the batch.`,
  asides: {
    computed: 'Worked out from the page',
    lost: 'Not found at its place',
    form: 'Entered in a form',
    hidden: 'In data that the page does not show',
  },
  inAttribute: (name: string): string => `In the page’s code, as “${name}”`,
};
