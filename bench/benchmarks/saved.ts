import { tablesOf } from '../../src/engine/run/rows.ts';
import { runOfBatch } from '../../src/engine/run/run.ts';
import type { Benchmark } from '../benchmark.ts';
import { race, timed } from '../race.ts';
import { cheerioRows, describeRows, factpinBatch } from '../rows.ts';

export default {
  title: 'saved HTML to rows in Node, ours with evidence',
  sides: ['Factpin', 'cheerio'],
  async *run({ pages, rounds }) {
    for (const page of pages) {
      const factpin = timed(() => tablesOf(runOfBatch(factpinBatch(page.html, page))));
      const times = await race({ factpin, cheerio: timed(() => cheerioRows(page.html, page)) }, rounds);
      const note = describeRows(factpinBatch(page.html, page), cheerioRows(page.html, page));
      yield { subject: page.name, measured: times.factpin, against: times.cheerio, target: 0.5, note };
    }
  },
} satisfies Benchmark;
