import { readFile } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import { z } from 'zod';
import { decodeText } from '../src/engine/documents/decode.ts';
import { ELEMENTS_PER_ORDER, orderList } from './generate.ts';

interface Field {
  id: string;
  selector?: string;
  attribute?: string;
  type?: string;
}

/** What to read from a page. Every side of a benchmark gets the same selectors. */
export interface Selectors {
  item: string;
  fields: Field[];
}

export interface BenchPage extends Selectors {
  name: string;
  html: string;
}

export const ORDER_SELECTORS: Selectors = {
  item: '.order',
  fields: [
    { id: 'number', selector: 'a.no' },
    { id: 'link', selector: 'a.no', attribute: 'href', type: 'url' },
    { id: 'state', selector: '.state' },
    { id: 'goods', selector: '.goods' },
    { id: 'placed', selector: 'time', type: 'date' },
    { id: 'total', selector: '.total', type: 'money' },
  ],
};

const ANY_ITEM = 'li, tr';
const ANY_FIELDS: Field[] = [
  { id: 'text' },
  { id: 'title', selector: 'a' },
  { id: 'link', selector: 'a', attribute: 'href' },
  { id: 'image', selector: 'img', attribute: 'src' },
];

const listsSchema = z.array(z.object({ file: z.string(), itemSelector: z.string() }));

async function itemsByPath(lists: string): Promise<Map<string, string>> {
  const entries = listsSchema.parse(JSON.parse(await readFile(lists, 'utf8')));
  return new Map(entries.map(({ file, itemSelector }) => [resolve(dirname(lists), file), itemSelector]));
}

/** The pages given, else those of the lists file, else generated ones. */
export async function choosePages({
  pages,
  lists,
}: {
  pages?: string[];
  lists?: string;
}): Promise<BenchPage[]> {
  if (!pages && !lists) {
    return [5000, 20_000].map((elements) => ({
      name: `${elements.toLocaleString('en-US')} elements`,
      html: orderList(elements / ELEMENTS_PER_ORDER),
      ...ORDER_SELECTORS,
    }));
  }
  const items = lists ? await itemsByPath(lists) : new Map<string, string>();
  return Promise.all(
    (pages ?? [...items.keys()]).map(async (path) => ({
      name: basename(path, '.html'),
      html: decodeText(await readFile(path), { markup: true }),
      item: items.get(resolve(path)) ?? ANY_ITEM,
      fields: ANY_FIELDS,
    })),
  );
}
