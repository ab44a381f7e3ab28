import { strFromU8, unzipSync } from 'fflate';
import { backUp, built, bundleOfRun, restore, rowsOfRun } from '../scripts/built.ts';
import { verifyBundle } from '../src/engine/bundle/verify.ts';
import { readPages } from '../src/store/backup/pages.ts';
import { wipe } from './harness.ts';
import { expect, listDefinition, test } from './stage.ts';

const PLANTED = /Planted\w+|k3Jq9Zr7\w+/g;
/** Under names of the site's own. */
const [SHARED, HELD] = ['k3Jq9Zr7Lm2Xw8Vb5Nc1', 'k3Jq9Zr7Td6YpQ4sXe2H'];

const textOf = (bytes: Buffer) =>
  bytes.toString('latin1', 0, 2) === 'PK'
    ? Object.values(unzipSync(bytes))
        .map((part) => strFromU8(part))
        .join()
    : bytes.toString();

test('a token in the address, a link, a hidden field, a meta tag or a script is in no export, bundle or backup', async ({
  extension,
  page,
  stage,
}) => {
  const row = (order: number) =>
    `<li><a href="/view;jsessionid=PlantedLink1?order=${order}&amp;sectok=PlantedLink2&amp;zk=${SHARED}">Order ${order}</a>`;
  const url = stage.serve(
    '/stage/orders',
    `<meta name="csrf-token" content="PlantedMeta1"><script>const session = 'PlantedScript1'</script>
    <input type="hidden" name="authenticity_token" value="PlantedField1"><input type="hidden" name="f7" value="${HELD}">
    <meta name="api-token" content="PlantedMeta2"><a href="/out/PlantedMeta2">Sign out</a><ul>${row(1)}${row(2)}</ul>`,
  );
  await page.goto(`${url}?session_token=PlantedAddress1&w=${HELD}`);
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
  expect(stored).toEqual(
    new Set(['PlantedAddress1', 'PlantedLink1', 'PlantedLink2', 'PlantedMeta2', SHARED, HELD]),
  );

  const rows = await rowsOfRun(extension, runId);
  await page.goto(extension.urlOf('src/ui/panel.html'));
  await page.getByRole('button', { name: 'Settings' }).click();
  const backup = await backUp(page);
  for await (const entries of readPages(new Blob([backup])))
    expect(JSON.stringify(entries).match(PLANTED)).toBeNull();
  await wipe(extension);
  await restore(page, backup);
  await expect(page.getByText('Restored', { exact: true })).toBeVisible();
  const restored = JSON.stringify(await stage.stored());
  expect([restored.includes('Sign out'), restored.match(PLANTED)]).toEqual([true, null]);
  expect(await rowsOfRun(extension, runId)).toEqual(rows);
  expect((await verifyBundle(await bundleOfRun(extension, runId))).faults).toEqual([]);
});
