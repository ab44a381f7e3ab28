// The same rows, read by Factpin and by cheerio.
import { createHash } from 'node:crypto';
import { load } from 'cheerio';
import { compileDefinition } from '../src/engine/formats/compile.ts';
import type { Batch } from '../src/engine/plan/batch.ts';
import { extract } from '../src/engine/plan/extract.ts';
import { readHtml } from '../src/engine/documents/html/read.ts';
import { buildTree } from '../src/engine/tree/tree.ts';
import type { Selectors } from './pages.ts';

export function definitionOf({ item, fields }: Selectors): object {
  const record = {
    name: 'item',
    selector: item,
    fields: fields.map((field) => ({ ...field, cardinality: 'first' })),
  };
  return { factpin: 1, name: 'Benchmark', records: [record] };
}

/** As the command does it, from compiling the definition and hashing the page onwards. */
export function factpinBatch(html: string, selectors: Selectors): Batch {
  const origin = {
    sourceId: 'benchmark',
    sourceVersion: createHash('sha256').update(html).digest('hex'),
    observedAt: new Date(),
  };
  return extract(
    compileDefinition(definitionOf(selectors)),
    buildTree(readHtml(html, 'https://shop.example/')),
    origin,
  );
}

/** Plain text only: no types, no evidence, and no regard for what is hidden. */
export function cheerioRows(html: string, { item, fields }: Selectors): (string | undefined)[][] {
  const $ = load(html);
  return $(item)
    .toArray()
    .map((element) => {
      const row = $(element);
      return fields.map(({ selector, attribute }) => {
        const found = selector ? row.find(selector).first() : row;
        return attribute ? found.attr(attribute) : found.text().replace(/\s+/g, ' ').trim();
      });
    });
}

/** A side that finds nothing would be quick, so the counts are printed. A hidden item is a row only to cheerio. */
export function describeRows(batch: Batch, rows: unknown[]): string {
  if (rows.length && !batch.facts.length)
    throw new Error(`Only cheerio found rows. ${batch.resolutions[0]?.reason}`);
  return `${batch.records.length} rows, ${batch.facts.length} facts; cheerio ${rows.length} rows`;
}
