import type { Batch } from '../../src/engine/plan/batch.ts';
import { captureCommand, OUTPUT_KEY } from '../../src/protocol/command.ts';
import type { Benchmark } from '../benchmark.ts';
import { openPages } from '../browser.ts';
import { grantTab, valueOf } from '../extension.ts';
import { race, timed } from '../race.ts';
import { cheerioRows, definitionOf, describeRows } from '../rows.ts';

export default {
  title: 'warm capture to stored rows with evidence, against page.content() with cheerio',
  sides: ['Factpin', 'cheerio'],
  async *run({ pages, rounds }) {
    for await (const { page, tab, extension } of openPages(pages)) {
      const tabId = await grantTab(extension, tab);
      const text = JSON.stringify(definitionOf(page));
      const definition = await valueOf(extension.call('importDefinition', { text }));
      const capture = async (outcomes: boolean): Promise<unknown> => {
        const command = { ...captureCommand(tabId, definition.ref), outcomes };
        const result = (await valueOf(extension.call('runCommand', command)))._capture[OUTPUT_KEY]!;
        if (!result.ok) throw new Error(result.problem.message);
        return result.outcome;
      };
      const scrape = async (): Promise<unknown[]> => cheerioRows(await tab.content(), page);
      const note = describeRows((await capture(true)) as Batch, await scrape());
      const factpin = async (): Promise<number> => {
        // A snapshot that is stored already would not be written again.
        await tab.evaluate(() => void (document.documentElement.dataset.round = String(Math.random())));
        return timed(() => capture(false))();
      };
      const times = await race({ factpin, cheerio: timed(scrape) }, rounds);
      yield { subject: page.name, measured: times.factpin, against: times.cheerio, target: 1 / 5, note };
    }
  },
} satisfies Benchmark;
