import { readHtml } from '../src/engine/documents/html/read.ts';
import { expect, listDefinition, listOf, PARTNER, STRANGER, test, valuesOf } from './stage.ts';

test('a live page gives the snapshot that its saved file gives', async ({ stage, page }) => {
  const body = `<html lang="en"><head><meta charset="utf-8"><title>T</title><style></style></head><body>
    <p>a<!-- c -->b<br><span style="display: block">😀</span><i style="display: inline-block">c</i><wbr></p>
    <div hidden><b>x</b></div><div style="display: contents">shown <u>too</u></div><noscript><p>n</p></noscript>
    <div style="visibility: hidden">no <b style="visibility: visible">yes</b></div><template><p>t</p></template>
    <details><summary>S</summary><p>closed</p></details><details open><summary>S</summary><p>open</p></details>
    <form><input value="v"><input type="hidden" value="h"><input type="checkbox" checked><textarea>t</textarea>
    <select><optgroup><option>A</option><option selected> B  b </option></optgroup></select>
    <select multiple><option selected>A</option><option selected>B</option></select>
    <input type="password" value="secret"></form><meta itemprop="price" content="1"><dialog>d</dialog>
    <table><colgroup><col></colgroup><tr><td>1</td></tr></table><svg viewBox="0 0 1 1"><title>t</title><a xlink:href="#"></a></svg>
    <x-card><template shadowrootmode="closed"><h2><slot name="t">none</slot></h2><slot></slot><slot name="u">fallback</slot></template><b slot="t">T</b>rest<i slot="gone">g</i></x-card>
    </body></html>`;
  await stage.open(body);
  await stage.capture(listDefinition());
  const [{ blob }] = await stage.stored('snapshot');
  expect(JSON.parse(blob)).toEqual(readHtml(`<!doctype html>${body}`, page.url()));
});

test('style sheets, typed values, script-built nesting and a pushed address are read', async ({
  stage,
  page,
}) => {
  await stage.open(`<style>.gone { display: none } p { display: flex }</style>
    <p><span>two</span><span>words</span><span class="gone">no</span></p><input value="old"><table></table>
    <form><input name="firstChild"><input name="nextSibling"><input name="localName"><input name="nodeType">
      <input name="getAttributeNames"><input name="checkVisibility"><b>in form</b></form><i>after</i>
    <img name="documentElement"><img name="contentType"><img name="URL">
    <img name="querySelectorAll"><img name="getAnimations"><label for="x">X</label><input id="x"><div id="chrome"></div><div id="browser"></div>
    <script>
      document.querySelector('table').appendChild(document.createElement('tr')).append('row');
      history.pushState(null, '', '/stage/pushed');
    </script>`);
  await page.locator('input').first().fill('new');
  const fields = ['p', 'p + input', 'table > tr', 'form b', 'form + i'].map((selector) => ({
    id: selector,
    selector,
  }));
  const run = await stage.capture({ factpin: 1, fields }, { action: { type: 'wait' } });
  expect(valuesOf(run)).toEqual([['two words', 'new', 'row', 'in form', 'after']]);
  expect(run.batches[0]!.url).toMatch(/\/stage\/pushed$/);
});

test('shadow roots and frames are read in page order, and frames without access are named', async ({
  stage,
}) => {
  const frame = (path: string, body: string, host?: string) =>
    `<iframe src="${stage.serve(path, body, host)}"></iframe>`;
  const shadow = (mode: string, inner: string) =>
    `<div><template shadowrootmode="${mode}">${inner}</template></div>`;
  await stage.open(
    shadow('open', listOf('open')) +
      shadow('closed', listOf('closed')) +
      frame('/stage/same', listOf('same') + shadow('closed', listOf('closed in frame'))) +
      frame('/stage/denied', listOf('denied'), STRANGER) +
      frame('/stage/other', listOf('other') + frame('/stage/inner', listOf('inner')), PARTNER) +
      shadow('open', frame('/stage/1', listOf('one'), PARTNER) + frame('/stage/2', listOf('two'), PARTNER)) +
      `<div hidden>${frame('/stage/hidden', listOf('hidden'), PARTNER)}</div><iframe srcdoc="<li>srcdoc"></iframe>` +
      listOf('last'),
  );
  const run = await stage.capture(listDefinition());
  expect(valuesOf(run).join()).toBe('open,closed,same,closed in frame,other,inner,one,two,srcdoc,last');
  expect(run.batches[0]!.unreadFrames).toEqual([expect.stringMatching(/stranger\.test.*denied$/)]);
});

test('typed secrets are nowhere in storage', async ({ stage, extension, page }) => {
  await stage.open(`<input id="a" type="password" oninput="this.setAttribute('value', this.dataset.v = copy.value = this.value)">
    <input id="copy" type="hidden"><input id="b" autocomplete="one-time-code"><input id="c" style="-webkit-text-security: disc">
    <input id="d" type="password"><label for="e">Password</label><input id="e"><input id="f"><button aria-label="Hide password"></button>
    <input id="g"><textarea id="h"></textarea><p id="i" contenteditable></p><input id="kept">`);
  const typed = { a: 'hunter-a', b: 'code-987', c: 'hunter-c', d: 'hunter-d', e: 'hunter-e', f: 'hunter-f' };
  const cards = { g: '4111 1111 1111 1111', h: 'Use 5555555555554444 now', i: '3782-822463-10005' };
  for (const [id, text] of Object.entries({ ...typed, ...cards, kept: '4006381333931' }))
    await page.fill(`#${id}`, text);
  const definition = {
    factpin: 1,
    fields: [{ id: 'all', selector: 'input, textarea', cardinality: 'list' }],
  };
  await stage.capture(definition);
  await page.locator('#d').evaluate((input: HTMLInputElement) => (input.type = 'text'));
  await stage.capture(definition, { action: { type: 'type', selector: '#a', text: 'hunter-z' } });

  const control = await extension.controlPage();
  const settings = () =>
    control.evaluate(() => Promise.all([chrome.storage.local.get(null), chrome.storage.session.get(null)]));
  await expect.poll(async () => JSON.stringify(await settings())).not.toContain('hunter');
  const everything = JSON.stringify(await stage.stored());
  expect(everything).toContain('4006381333931');
  expect(everything).not.toMatch(/hunter|code-987|4111 1111|55555555|822463/);
});

test('a password that was revealed before the first reading is known by what stands around it', async ({
  stage,
  page,
}) => {
  await stage.open(`<p><input id="a"><button><svg class="icon-eye-off"></svg></button></p>
    <p class="PasswordBox"><input id="b"></p><p><input id="c"><a>Hide</a></p>
    <form><input id="user"><input id="d" name="elements"><button>Log in</button></form>
    <table><tr><td><input id="cell"><i class="eye"></i></table><p><input id="term"><button>Search</button></p><li>Row`);
  for (const id of ['a', 'b', 'c', 'd']) await page.fill(`#${id}`, `hunter-${id}`);
  for (const id of ['user', 'cell', 'term']) await page.fill(`#${id}`, `kept-${id}`);
  await stage.capture(listDefinition());
  const stored = JSON.stringify(await stage.stored('snapshot'));
  expect(stored.match(/(hunter|kept)-\w+/g)).toEqual(['kept-user', 'kept-cell', 'kept-term']);
});

test('a page nested past the limit is refused by name', async ({ stage, extension, page }) => {
  await stage.open('<div hidden></div>');
  await page.evaluate(() => {
    let element: Element = document.querySelector('div')!;
    for (let level = 0; level < 1100; level++) element = element.appendChild(document.createElement('i'));
  });
  const result = await extension.call('runCommand', await stage.command(listDefinition()));
  expect(result).toMatchObject({
    problem: { code: 'limit', message: expect.stringContaining('1,024 levels') },
  });
});
