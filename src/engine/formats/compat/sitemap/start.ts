// A sitemap's start addresses, as our `url`, a range as `paging`, and several as `forEach`.
import { withParameter } from '../../../addresses.ts';
import { MAX_INPUTS } from '../../../run/for-each.ts';
import { figure } from '../../../wording.ts';
import type { FactpinDefinition } from '../../factpin/schema.ts';
import { badSitemap, type ImportNote } from './read.ts';

const RANGE = /\[(\d{1,15})-(\d{1,15})(?::(\d{1,15}))?\]/;

type Start = Pick<FactpinDefinition, 'url' | 'paging' | 'limits' | 'forEach'>;
type Note = (outcome: ImportNote['outcome'], detail: string) => void;

const MAX_PAGES = 10_000_000;

/** The name that the column has in Web Scraper's own exports. */
const START_COLUMN = 'web-scraper-start-url';

/** The address of each page of a range. */
function pagesOf({ url, paging }: Start): string[] {
  if (paging?.type !== 'parameter') return [url!];
  const { name, template, first = 1, step = 1, last = first } = paging;
  const length = Math.min(Math.floor((last - first) / step) + 1, MAX_INPUTS + 1);
  return Array.from({ length }, (_, at) => first + at * step).map((number) =>
    template ? template.replace('{page}', String(number)) : withParameter(url!, name!, number),
  );
}

export function startOf(written: readonly string[], noteEach: Note): Start {
  if (written.some((start) => /\[\d+-\d+:0+\]/.test(start)))
    throw badSitemap('A range with a step of 0 never ends. Give a step of 1 or more.', 'startUrl');
  const noted = new Set<string>();
  const note: Note = (outcome, detail) => noted.size < noted.add(detail).size && noteEach(outcome, detail);
  const starts = [...new Set(written)].map((each) => oneStart(each, note)).filter(({ url }) => url);
  const [first = {}] = starts;
  if (starts.length < 2) return first;
  // A definition has one kind of paging, so ranges that differ are spelt out.
  const isShared = starts.every(({ paging }) => JSON.stringify(paging) === JSON.stringify(first.paging));
  const values = new Set<string>();
  for (const start of starts) {
    for (const address of isShared ? [start.url!] : pagesOf(start)) values.add(address);
    if (values.size > MAX_INPUTS)
      throw badSitemap(
        `There are more than ${figure(MAX_INPUTS)} start addresses. Split the sitemap.`,
        'startUrl',
      );
  }
  note('imported', `Each of the ${figure(values.size)} start addresses is read, and named in a column.`);
  const { paging, limits } = isShared ? first : ({ paging: { type: 'none' } } as Start);
  return { paging, limits, forEach: [{ type: 'address', column: START_COLUMN, values: [...values] }] };
}

function oneStart(written: string, note: Note): Start {
  // Credentials go first, so that no copy of the address keeps them.
  const address = written.trim().replace(/^(https?:[/\\]*)[^/?#\\]*@/i, '$1');
  if (address !== written.trim())
    note('approximated', 'The user name and password in the address were discarded. Sign in yourself.');
  const range = RANGE.exec(address);
  const url = URL.parse(range ? address.replace(RANGE, range[1]!) : address);
  // Sitemaps that are shared for others to use have words such as "YOUR URL HERE" in this place.
  if (!url || (!/^https?:$/.test(url.protocol) && !/^[\w+.-]+:\S/.test(address))) {
    note('skipped', 'It is not an address. Run the definition on an open page, or add "url".');
    return {};
  }
  if (!/^https?:$/.test(url.protocol) || url.username || url.password)
    throw badSitemap('Only http and https addresses can be imported.', 'startUrl');
  if (/\[date</.test(address) || RANGE.test(address.replace(RANGE, '')))
    note('skipped', 'Date ranges and a second range are not carried over. Correct "url" by hand.');
  if (!range) return { url: url.href };
  const [first, last, step] = [Number(range[1]), Number(range[2]), Number(range[3] ?? 1)];
  if (first > last)
    throw badSitemap(`The range ${range[0]} holds no page. Put the lower number first.`, 'startUrl');
  if (/^0\d/.test(range[1]!) && range[1]!.length === range[2]!.length)
    note('approximated', 'Page numbers after the first are written without leading zeros.');
  const pages = Math.floor((last - first) / step) + 1;
  note('imported', `The range gives ${figure(pages)} pages.`);
  const name = /[?&]([\w.-]+)=$/.exec(address.slice(0, range.index))?.[1];
  const isParameter = name !== undefined && /^(&|$)/.test(address.slice(range.index + range[0].length));
  return {
    url: url.href,
    paging: {
      type: 'parameter',
      ...(isParameter ? { name } : { template: address.replace(RANGE, '{page}') }),
      first,
      last,
      ...(step > 1 && { step }),
    },
    ...(pages > 10_000 && { limits: { maxPages: Math.min(pages, MAX_PAGES) } }),
  };
}
