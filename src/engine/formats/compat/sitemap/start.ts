// A sitemap's start addresses, as our `url` and, for a range, `paging`.
import { figure } from '../../../wording.ts';
import type { FactpinDefinition } from '../../factpin/schema.ts';
import { badSitemap, type ImportNote } from './read.ts';

const RANGE = /\[(\d{1,15})-(\d{1,15})(?::(\d{1,15}))?\]/;

type Start = Pick<FactpinDefinition, 'url' | 'paging' | 'limits'>;

const MAX_PAGES = 10_000_000;

export function startOf(
  starts: readonly string[],
  note: (outcome: ImportNote['outcome'], detail: string) => void,
): Start {
  if (starts.some((start) => /\[\d+-\d+:0+\]/.test(start)))
    throw badSitemap('A range with a step of 0 never ends. Give a step of 1 or more.', 'startUrl');
  const [written, ...others] = starts;
  if (written === undefined) return {};
  if (others.length)
    note(
      'skipped',
      `A definition has one start, so ${others.length} more were left out. Run it on each of them.`,
    );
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
