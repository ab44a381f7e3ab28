// A detail page whose scripts have nothing left to do is read without the full wait. Any other still gets it.
import { halted, startCrawl } from './crawling.ts';
import { expect, test, valuesOf, type Stage } from './stage.ts';

const DEFINITION = {
  factpin: 1,
  records: [
    {
      name: 'item',
      selector: 'li',
      fields: [{ id: 'link', selector: 'a', attribute: 'href' }],
      follow: { field: 'link', fields: [{ id: 'price', selector: 'p' }] },
    },
  ],
};

const SHOW = `document.querySelector('main').innerHTML = '<p>final</p>'`;
const DRAFT = `document.querySelector('main').innerHTML = '<p>draft</p>'`;

/** One page for each script, read one after the other. */
async function pricesOf(stage: Stage, scripts: string[]) {
  const links = scripts.map((script, at) => {
    const url = stage.serve(`/stage/${at}`, `<main></main><script>${script}</script>`);
    return `<li><a href="${url}">Item ${at}</a>`;
  });
  const request = { url: stage.serve('/stage', `<ul>${links.join('')}</ul>`), concurrency: 1 };
  const run = await halted(stage.extension, await startCrawl(stage.extension, DEFINITION, request));
  return valuesOf(await stage.storedRun(run.id)).map((row) => row[1]);
}

test('waits for a page with a timer, a Worker or a missing field, after others that had none', async ({
  stage,
}) => {
  const worker = `new Worker(URL.createObjectURL(new Blob(['setTimeout(() => postMessage(0), 100)'])))`;
  const scripts = [
    ...Array(3).fill(SHOW),
    `${DRAFT}; onload = () => setTimeout(() => { ${SHOW} }, 200)`,
    `${DRAFT}; ${worker}.onmessage = () => { ${SHOW} }`,
    `AbortSignal.timeout(250).onabort = () => { ${SHOW} }`,
  ];
  expect(await pricesOf(stage, scripts)).toEqual(scripts.map(() => 'final'));
});

test('waits on every page where waiting has once changed a value', async ({ stage }) => {
  // The probe does not know this kind of timer.
  const late = `${DRAFT}; onload = () => (window.signal = AbortSignal.timeout(200)).onabort = () => { ${SHOW} }`;
  const scripts = [late, SHOW, SHOW, SHOW, late];
  expect(await pricesOf(stage, scripts)).toEqual(scripts.map(() => 'final'));
});
