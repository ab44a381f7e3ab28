import { load } from 'cheerio';
import { suggest } from '../../src/engine/infer/suggest.ts';
import { readHtml } from '../../src/engine/documents/html/read.ts';
import { buildTree } from '../../src/engine/tree/tree.ts';
import type { Benchmark } from '../benchmark.ts';
import { race, timed } from '../race.ts';

export default {
  title: 'suggesting for a built tree, against parsing the page',
  sides: ['suggest', 'cheerio.load'],
  async *run({ pages, rounds }) {
    for (const { name, html } of pages) {
      const snapshot = readHtml(html, 'https://site.example/list');
      // What is learnt of a tree stays with it, so each round gets a new one.
      const upTo = (most?: number) => (): Promise<number> => {
        const tree = buildTree(snapshot);
        return timed(() => suggest(tree, most))();
      };
      const times = await race({ best: upTo(1), all: upTo(), cheerio: timed(() => load(html)) }, rounds);
      const note = suggest(buildTree(snapshot))[0]?.label;
      yield { subject: name, measured: times.best, against: times.cheerio, target: 1, note };
      yield { subject: '  with the next guesses', measured: times.all, against: times.cheerio, target: 1 };
    }
  },
} satisfies Benchmark;
