import { strFromU8, unzipSync } from 'fflate';
import { built, bundleOfRun } from '../scripts/built.ts';
import { verifyBundle } from '../src/engine/bundle/verify.ts';
import { expect, listDefinition, test } from './stage.ts';

const PLANTED = /Planted\w+/g;

const textOf = (bytes: Buffer) =>
  bytes.toString('latin1', 0, 2) === 'PK'
    ? Object.values(unzipSync(bytes))
        .map((part) => strFromU8(part))
        .join()
    : bytes.toString();

test('a token in the address, a link, a hidden field, a meta tag or a script is in no export and no bundle', async ({
  extension,
  page,
  stage,
}) => {
  const row = (order: number) =>
    `<li><a href="/view;jsessionid=PlantedLink1?order=${order}&amp;sectok=PlantedLink2">Order ${order}</a>`;
  const url = stage.serve(
    '/stage/orders',
    `<meta name="csrf-token" content="PlantedMeta1"><script>const session = 'PlantedScript1'</script>
    <input type="hidden" name="authenticity_token" value="PlantedField1"><ul>${row(1)}${row(2)}</ul>`,
  );
  await page.goto(`${url}?session_token=PlantedAddress1`);
  const fields = [{ id: 'text' }, { id: 'link', selector: 'a', attribute: 'href' }];
  const { runId } = await stage.capture(
    listDefinition({ records: [{ name: 'order', selector: 'li', fields }] }),
  );

  for (const format of ['run', 'json', 'jsonl', 'csv', 'tsv', 'md', 'xlsx']) {
    const text = textOf(await built(extension, 'buildExport', { runId, format }));
    expect([format, text.includes('/view?order=2'), text.match(PLANTED)]).toEqual([format, true, null]);
  }
  const bundle = await bundleOfRun(extension, runId);
  expect(textOf(bundle).match(PLANTED)).toBeNull();
  expect((await verifyBundle(bundle)).faults).toEqual([]);

  // Addresses are stored as they are, so that they can be opened again.
  const stored = new Set(JSON.stringify(await stage.stored()).match(PLANTED));
  expect([...stored].sort()).toEqual(['PlantedAddress1', 'PlantedLink1', 'PlantedLink2']);
});
