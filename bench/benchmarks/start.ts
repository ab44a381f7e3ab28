import type { Benchmark } from '../benchmark.ts';
import { COMMAND, makeFolder } from '../command.ts';
import { orderList } from '../generate.ts';
import { ORDER_SELECTORS } from '../pages.ts';
import { race, timed } from '../race.ts';
import { definitionOf } from '../rows.ts';

const ORDERS = 3;

export default {
  title: `the command on a page of ${ORDERS} rows, from its start to its end`,
  sides: ['Factpin', 'bare Node'],
  async *run({ rounds }) {
    const folder = await makeFolder();
    try {
      await folder.write('empty.mjs', '');
      await folder.write('orders.json', definitionOf(ORDER_SELECTORS));
      await folder.write('orders.html', orderList(ORDERS));
      const extract = ['extract', 'orders.json', 'orders.html', '--url', 'https://shop.example/'];
      const { factpin, node } = await race(
        {
          factpin: timed(() => folder.node(COMMAND, ...extract, '--format', 'csv')),
          node: timed(() => folder.node('empty.mjs')),
        },
        rounds,
      );
      yield { subject: 'extract to CSV', measured: factpin, against: node, target: 4 };
    } finally {
      await folder.remove();
    }
  },
} satisfies Benchmark;
