// Data grids through the built extension: every row with every column, however little of them is drawn.
import { order } from '../fixtures/site/data.ts';
import { signIn } from '../fixtures/site/sign-in.ts';
import { bundleOfRun } from '../scripts/built.ts';
import { verifyBundle } from '../src/engine/bundle/verify.ts';
import { unwrap } from '../src/model/result.ts';
import { demoDefinition, halted, orderRows, startCrawl } from './crawling.ts';
import { expect, listDefinition, test, valuesOf, type Stage } from './stage.ts';

test.beforeAll(({ extension }) => extension.grantSite('http://127.0.0.1/'));

const NAMES = 'Order Placed Item Quantity Status Paid Carrier Note Depot Invoice Sent Due Terms Total'.split(
  ' ',
);

/** Two of the orders are equal in every column. */
async function openGrid({ page, site }: Stage, query = '', count = 90) {
  site.data.orders = Array.from({ length: count }, (_, at) => order(at === 41 ? 40 : at));
  site.data.ordersPerPage = 40;
  await signIn(page, site, `/history/grid${query}`);
  await page.getByText(site.data.orders[0]!.number).waitFor();
}

async function suggested({ extension, tabId }: Stage) {
  return unwrap(await extension.call('suggest', { tabId })).guesses[0]!.definition;
}

async function crawl(stage: Stage, definition: object) {
  const { extension, tabId } = stage;
  const { id } = await halted(extension, await startCrawl(extension, definition, { tabId }));
  return { id, ...(await stage.storedRun(id)) };
}

/** A bundle is verified by reading its redacted pages again, so this checks the evidence of every cell. */
async function bundleFaults({ extension }: Stage, runId: string) {
  return (await verifyBundle(await bundleOfRun(extension, runId))).faults;
}

function keyless() {
  const definition = demoDefinition('history-grid');
  delete definition.records[0].key;
  return definition;
}

for (const query of ['', '?plain', '?size=35'])
  test(`suggests and reads all of /history/grid${query}, and puts it back`, async ({ stage, page }) => {
    await openGrid(stage, query);
    const box = page.locator('.grid');
    await box.evaluate((each) => each.scrollTo(200, 300));
    const definition = await suggested(stage);
    expect(definition.records![0]!.fields.map(({ id }) => id)).toEqual(NAMES);
    expect(definition.paging).toEqual({ type: query.includes('size') ? 'next' : 'scroll' });
    const run = await crawl(stage, definition);
    expect(run.verdict).toMatchObject({ issues: [], doubts: [] });
    expect(valuesOf(run).map((row) => [row[0], row[1], row[5], row[7], row[9], row[13]])).toEqual(
      stage.site.data.orders.map(({ number, placed, quantity, total }) => [
        number,
        placed,
        String(quantity % 3 > 0),
        quantity % 4 ? '' : 'Back door, please',
        `INV-${number}`,
        total,
      ]),
    );
    expect(await bundleFaults(stage, run.id)).toEqual([]);
    if (!query.includes('size'))
      expect(await box.evaluate((each) => [each.scrollLeft, each.scrollTop])).toEqual([200, 300]);
  });

test('a capture reads the whole grid', async ({ stage }) => {
  await openGrid(stage, '?plain');
  const run = await stage.capture(keyless());
  expect(valuesOf(run)).toEqual(orderRows(stage.site.data));
  expect(run.verdict).toMatchObject({ issues: [], doubts: [], checks: [{ code: 'scrolled_to_end' }] });
});

test('a long grid is saved in parts, and no row is lost or doubled between them', async ({ stage }) => {
  test.slow();
  await openGrid(stage, '', 1030);
  const run = await crawl(stage, { ...keyless(), data: false });
  expect(run.batches.map(({ records }) => records.length)).toEqual([1000, 30]);
  expect(valuesOf(run)).toEqual(orderRows(stage.site.data));
  expect(run.complete).toBe(true);
});

test('rows that never load are not stored, and the run says so', async ({ stage, page }) => {
  await page.route('**/history/rows?page=2', (route) => route.fulfill({ json: [] }));
  await openGrid(stage, '?plain');
  const command = await stage.command(keyless());
  const run = await stage.run({ ...command, limits: { waitMs: 2500 } });
  expect(valuesOf(run)).toEqual(orderRows(stage.site.data).slice(0, 40));
  expect(run.verdict.issues.map(({ code }) => code)).toEqual(['unread_rows']);
});

/** A table of 120 rows that a script draws. `draw(from, to)` adds those rows. */
const scripted = (
  controls: string,
  script: string,
) => `<table id=list><thead><tr><th>Name<th>Yard<tbody></table>
  <nav class=pager>${controls}</nav>
  <script>
    const body = document.querySelector('tbody');
    const draw = (from, to) => {
      for (let at = from; at < Math.min(to, 120); at++)
        body.insertRow().innerHTML = '<td>Crate ' + (at === 59 ? 58 : at) + '<td>North';
    };
    ${script}
  </script>`;
const CRATES = Array.from({ length: 120 }, (_, at) => [`Crate ${at === 59 ? 58 : at}`, 'North']);
const crates = (type: string) => ({
  factpin: 1,
  name: 'Crates',
  records: [{ name: 'crate', table: '#list', fields: ['Name', 'Yard'].map((id) => ({ id, column: id })) }],
  paging: { type },
});

for (const redraws of [false, true])
  test(`Load more gives each row once, where the page ${redraws ? 'redraws' : 'keeps'} its rows`, async ({
    stage,
  }) => {
    const script = `let count = 20;
      draw(0, count);
      more.onclick = () => {
        const isAnew = ${redraws} && count === 80;
        if (isAnew) body.replaceChildren();
        draw(isAnew ? 0 : count, (count += 20));
        more.hidden = count >= 120;
      };`;
    await stage.open(scripted('<button id=more>Load more</button>', script));
    const run = await crawl(stage, crates('more'));
    expect(valuesOf(run)).toEqual(CRATES);
    expect(run.verdict).toMatchObject({ issues: [], doubts: [] });
    expect(await bundleFaults(stage, run.id)).toEqual([]);
    const holding = (await stage.stored('snapshot')).filter(({ blob }) => blob.includes('"Crate 25"'));
    expect(holding).toHaveLength(redraws ? 2 : 1);
  });

test('a pager is read at its largest page size, which is put back', async ({ stage, page }) => {
  const controls = `<label>Rows per page <select id=size><option>10<option>25<option>100</select></label>
    <button id=previous>Previous</button> <button id=next>Next</button>`;
  const script = `let first = 0;
    function show(from) {
      body.replaceChildren();
      draw((first = from), from + +size.value);
      [previous.disabled, next.disabled] = [!first, first + +size.value >= 120];
    }
    next.onclick = () => show(first + +size.value);
    previous.onclick = () => show(first - size.value);
    size.onchange = () => show(0);
    show(10);`;
  await stage.open(scripted(controls, script));
  const run = await crawl(stage, crates('next'));
  expect(run.batches.map(({ records }) => records.length)).toEqual([100, 20]);
  expect(valuesOf(run)).toEqual(CRATES);
  await expect(page.locator('#size')).toHaveValue('10');
  await expect(page.locator('td').first()).toHaveText('Crate 10');
});

test('a list of cards that recycles its rows and loads more at its end is read to that end', async ({
  stage,
}) => {
  stage.serve('/stage/more', () => ({ body: 'ok' }));
  await stage.open(`<div id=box style="height: 300px; overflow: auto"><ul id=list style="margin: 0; position: relative"></ul></div>
    <script>
      let [count, isAsking] = [40, false];
      function draw() {
        const first = Math.floor(box.scrollTop / 30);
        const shown = Array.from({ length: Math.min(11, count - first) }, (_, at) => first + at).reverse();
        list.style.height = count * 30 + 'px';
        list.innerHTML = shown
          .map((at) => '<li style="position: absolute; height: 30px; top: ' + at * 30 + 'px"><b>Crate ' + (at >> 1) + '</b>')
          .join('');
        if (isAsking || count >= 80 || first + 10 < count) return;
        isAsking = true;
        fetch('/stage/more').then(() => ((count += 20), (isAsking = false), draw()));
      }
      box.onscroll = draw;
      draw();
    </script>`);
  const run = await crawl(stage, listDefinition({ paging: { type: 'scroll' } }));
  expect(valuesOf(run).flat()).toEqual(Array.from({ length: 80 }, (_, at) => `Crate ${at >> 1}`));
  expect(run.verdict).toMatchObject({ issues: [], doubts: [{ code: 'end_unproven' }] });
});

const cell = (text: string, column: number) =>
  text && `<div style="position: absolute; left: ${column * 120}px; width: 120px">${text}</div>`;
const line = (texts: string[]) =>
  `<div style="position: relative; height: 24px">${texts.map(cell).join('')}</div>`;

test('plain cells are placed under their headers, with the missing ones left empty', async ({ stage }) => {
  const rows = [
    ['Alder', 'North', '', 'Open'],
    ['Birch', '', 'Pallet', 'Closed'],
    ['Cedar', 'South', 'Crate', 'Open'],
    ['Damson', 'West', 'Sack', ''],
  ];
  await stage.open(
    `<main>${line(['Name', 'Region', 'Packing', 'State'])}<div>${rows.map(line).join('')}</div></main>`,
  );
  expect(valuesOf(await stage.capture(await suggested(stage)))).toEqual(rows);
});

test('marked cells that drift from under their headers keep their columns', async ({ stage }) => {
  await stage.open(`<div role=grid aria-rowcount=41>
      <div role=row aria-rowindex=1><span role=columnheader>Part</span> <span role=columnheader>Qty</span></div>
      <div id=box style="height: 300px; overflow: auto"><div id=track style="height: 1200px; position: relative"></div></div>
    </div>
    <script>
      function draw() {
        const first = Math.floor(box.scrollTop / 30);
        track.innerHTML = Array.from({ length: Math.min(12, 40 - first) }, (_, n) => first + n)
          .map((at) => '<div role=row aria-rowindex=' + (at + 2) + ' style="position: absolute; height: 30px; top: ' + at * 30 + 'px">' +
            '<span role=gridcell>P-' + at ** 4 + '</span> <span role=gridcell>' + at * 3 + '</span></div>')
          .join('');
      }
      box.onscroll = draw;
      draw();
    </script>`);
  const run = await stage.capture(await suggested(stage));
  expect(valuesOf(run)).toEqual(Array.from({ length: 40 }, (_, at) => [`P-${at ** 4}`, String(at * 3)]));
  expect(run.verdict).toMatchObject({ issues: [], doubts: [] });
});

test('an empty cell that holds the room of other columns does not pass for them', async ({ stage }) => {
  await stage.open(`<div id=box style="width: 400px; overflow: auto"><table role=grid style="width: 1200px; table-layout: fixed; border-spacing: 0"></table></div>
    <script>
      function draw() {
        const first = Math.min(Math.floor(box.scrollLeft / 100), 7);
        const filler = (columns) => (columns ? '<td style="padding: 0; width: ' + columns * 100 + 'px">' : '');
        const line = (tag, words) =>
          '<tr>' + filler(first) +
          [...'ABCDEFGHIJKL'.slice(first, first + 5)].map((name) => '<' + tag + ' style="padding: 0; width: 100px">' + words + name).join('') +
          filler(7 - first);
        box.firstChild.innerHTML = '<thead>' + line('th', 'Bay ') + '<tbody>' + ['Oak ', 'Elm ', 'Ash '].map((words) => line('td', words)).join('');
      }
      box.onscroll = draw;
      draw();
    </script>`);
  const definition = await suggested(stage);
  const bays = 'ABCDEFGHIJKL'.split('');
  expect(valuesOf(await stage.capture(definition))).toEqual(
    ['Oak', 'Elm', 'Ash'].map((tree) => bays.map((bay) => `${tree} ${bay}`)),
  );
});

test('the table inside a canvas is read', async ({ stage }) => {
  const rows = ['Alder', 'Birch', 'Cedar'].map((name, at) => [name, `Yard ${'ABC'[at]}`, String(at > 0)]);
  const body = rows.map((row) => `<tr><td>${row.join('<td>')}`).join('');
  await stage.open(
    `<canvas><table role=grid><thead><tr><th>Name<th>Yard<th>Paid<tbody>${body}</table></canvas>`,
  );
  const definition = await suggested(stage);
  expect(definition.records![0]!.fields[2]).toMatchObject({ id: 'Paid', type: 'boolean' });
  expect(valuesOf(await stage.capture(definition))).toEqual(rows);
});

test('a cell that stands under no header is a doubt, and a column of buttons is none', async ({ stage }) => {
  const doubtsOf = async (last: string[], button = '') => {
    const rows = ['Alder', 'Birch', 'Cedar', 'Damson'].map((name) => [name, 'North', 'Open', button]);
    await stage.open(
      `<main>${line(['Name', 'Region', 'State'])}<div>${[...rows, last].map(line).join('')}</div></main>`,
    );
    return (await stage.capture(await suggested(stage))).verdict.doubts.map(({ code }) => code);
  };
  expect(await doubtsOf(['Elder', 'South', '', 'Closed'])).toEqual(['stray_cells']);
  expect(await doubtsOf(['Elder', 'South', '', 'Edit'], 'Edit')).toEqual([]);
});

for (const [kind, bar] of [
  ['a thumb', '<div style="height: 30px; background: grey"></div>'],
  ['a box that scrolls', '<div style="height: 2400px; width: 1px"></div>'],
])
  test(`a grid that moves only by the wheel, beside ${kind}, is not taken for whole`, async ({ stage }) => {
    const rows = Array.from({ length: 10 }, (_, at) => line([`Part ${at}`, 'North', `${at * 3}`]));
    await stage.open(`<main style="width: 400px">${line(['Name', 'Region', 'Stock'])}
      <div style="position: relative; height: 240px; overflow: hidden"><div>${rows.join('')}</div>
        <div style="position: absolute; top: 0; right: 0; width: 12px; height: 240px; overflow: auto">${bar}</div>
      </div></main>`);
    const { verdict } = await stage.capture(await suggested(stage));
    expect(verdict.issues).toMatchObject([
      { code: 'unread_rows', message: expect.stringContaining('scroll bar') },
    ]);
  });

test('a long CSS grid whose cells are all siblings is read by its rows', async ({ stage }) => {
  const names = ['Part', 'Region', 'Packing', 'State', 'Depot', 'Owner'];
  const rows = Array.from({ length: 50 }, (_, at) => names.map((name) => `${name[0]}-${at}x`));
  const cells = [
    names.map((name) => `<b>${name}</b>`),
    ...rows.map((row) => row.map((text) => `<div>${text}</div>`)),
  ];
  await stage.open(
    `<main style="display: grid; grid-template-columns: repeat(6, 90px)">${cells.flat().join('')}</main>`,
  );
  expect(valuesOf(await stage.capture(await suggested(stage)))).toEqual(rows);
});

test('marked cells keep their columns where one is so narrow that they overlap', async ({ stage }) => {
  const row = (role: string, texts: string[]) =>
    `<div role=row style="display: grid; grid-template-columns: 90px 4px 90px 90px">${texts
      .map((text) => `<span role=${role} style="width: max-content">${text}</span>`)
      .join('')}</div>`;
  const rows = Array.from({ length: 30 }, (_, at) => [`P-${at}`, `Note ${at}x`, `Depot ${at}y`, `S-${at}`]);
  await stage.open(`<div role=grid aria-rowcount=31>${row('columnheader', ['Part', 'Note', 'Depot', 'State'])}
    <div id=box style="height: 200px; overflow: auto"><div id=track style="height: 900px; position: relative"></div></div></div>
    <script>
      const rows = ${JSON.stringify(rows.map((texts) => row('gridcell', texts)))};
      function draw() {
        const first = Math.floor(box.scrollTop / 30);
        track.innerHTML = rows.slice(first, first + 9).join('');
        [...track.children].forEach((each, at) => (each.style.cssText += 'position: absolute; height: 30px; top: ' + (first + at) * 30 + 'px'));
      }
      box.onscroll = draw;
      draw();
    </script>`);
  expect(valuesOf(await stage.capture(await suggested(stage)))).toEqual(rows);
});

test('a grid that draws late is read from its first row twice in a row', async ({ stage, page }) => {
  await stage.open(`<div role=grid aria-rowcount=17>
      <div role=row aria-rowindex=1><span role=columnheader>Part</span> <span role=columnheader>Qty</span></div>
      <div id=box style="height: 300px; overflow: auto"><div id=track style="height: 480px; position: relative"></div></div>
    </div>
    <script>
      function draw() {
        const first = Math.floor(box.scrollTop / 30);
        track.innerHTML = Array.from({ length: Math.min(11, 16 - first) }, (_, n) => first + n)
          .map((at) => '<div role=row aria-rowindex=' + (at + 2) + ' style="position: absolute; height: 30px; top: ' + at * 30 + 'px">' +
            '<span role=gridcell>P-' + at + '</span> <span role=gridcell>' + at * 3 + '</span></div>')
          .join('');
      }
      let timer;
      box.onscroll = () => (clearTimeout(timer), (timer = setTimeout(draw, 900)));
      draw();
    </script>`);
  const definition = await suggested(stage);
  for (let round = 0; round < 2; round++) {
    expect(valuesOf(await stage.capture(definition))).toHaveLength(16);
    expect(await page.getByRole('gridcell').first().textContent()).toBe('P-0');
  }
});
