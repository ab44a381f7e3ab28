import { load } from 'cheerio';
import { suggest } from '../../src/engine/infer/suggest.ts';
import { readHtml } from '../../src/engine/tree/html.ts';
import { buildTree } from '../../src/engine/tree/tree.ts';
import type { Benchmark } from '../benchmark.ts';
import { race, timed } from '../race.ts';

export default {
  title: 'all the suggestions for a built tree, against parsing the page',
  sides: ['suggest', 'cheerio.load'],
  async *run({ pages, rounds }) {
    for (const { name, html } of pages) {
      const snapshot = readHtml(html, 'https://site.example/list');
      // What is learnt of a tree stays with it, so each round gets a new one.
      const factpin = (): Promise<number> => {
        const tree = buildTree(snapshot);
        return timed(() => suggest(tree))();
      };
      const times = await race({ factpin, cheerio: timed(() => load(html)) }, rounds);
      const note = suggest(buildTree(snapshot))[0]?.label;
      yield { subject: name, measured: times.factpin, against: times.cheerio, target: 1, note };
    }
  },
} satisfies Benchmark;
