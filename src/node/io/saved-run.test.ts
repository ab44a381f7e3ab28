import { expect, test } from 'vitest';
import { diffRuns } from '../../engine/diff/diff.ts';
import { commandLine } from '../cli/testing.ts';
import { compile, extract } from '../library/index.ts';
import { readSavedRun } from './saved-run.ts';

const { file } = commandLine();
const definition = compile({
  factpin: 1,
  records: [
    {
      name: 'item',
      key: 'facts',
      selector: 'li',
      fields: [
        { id: 'facts', selector: 'b' },
        { id: 'price', selector: 'i', type: 'money' },
        { id: 'link', selector: 'a', attribute: 'href' },
      ],
    },
  ],
});

const runOf = (prices: string[]) => {
  const item = (price: string, at: number) =>
    `<li><b>"facts": [${at}\\", é}]\\</b><i>${price}</i><a href="/x?n=${price}&access_token=secret${price}">a</a>`;
  const page = { text: prices.map(item).join(''), url: 'https://shop.example/' };
  return extract(
    definition,
    [page, { text: '<p>None', url: `${page.url}2` }, { ...page, text: `${page.text} `, url: `${page.url}3` }],
    { keepTokens: true },
  );
};

test.each([1, 7, 4096])(
  'read in chunks of %i bytes, a run and a batch compare as if read whole',
  async (size) => {
    const runs = [await runOf(['€1.50', '€2.50', '€3.50']), await runOf(['€1.50', '€2.75'])];
    for (const results of [runs, runs.map(({ batches }) => batches[0])]) {
      const paths = results.map((result, at) => file(`${at}.json`, JSON.stringify(result, null, at * 2)));
      const [before, after] = await Promise.all(paths.map((path) => readSavedRun(path, 0, size)));
      const whole = diffRuns(await readSavedRun(paths[0]!), await readSavedRun(paths[1]!));
      expect(before!.batches[0]!.facts[0]!.evidence.wording).toBe('');
      expect(whole.changed[0]!.fields[0]!.after!.evidences[0]!.wording).toBe('€2.75');
      expect(diffRuns(before!, after!)).toEqual(whole);
      expect(JSON.stringify(diffRuns(before!, after!))).not.toContain('secret');
    }
  },
);

test('a fault in a large file is refused as in a small one', async () => {
  const json = JSON.stringify(await runOf(['€1.50', '€2.50']));
  const faults = [
    json.replace('"value":"2.50"', '"value":2'),
    json.replace(/("wording":"€2.50".*?"sourceId":")/, '$1other'),
  ];
  for (const text of faults) {
    const { message } = await readSavedRun(file('bad.json', text)).catch((error) => error);
    expect(message).toContain('batches[0].facts[3]');
    await expect(readSavedRun(file('bad.json', text), 0)).rejects.toThrow(message);
  }
  for (const text of [
    json.slice(0, json.indexOf('"value":"2.50"')),
    json.replace('"facts":[{', '"facts":[,{'),
  ])
    await expect(readSavedRun(file('bad.json', text), 0)).rejects.toThrow('not valid JSON');
});
