import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { BUTTON, list, listDefinition, NEXT, nextTo, Rig } from '../job/testing.ts';
import { decideVerdict } from '../run/verdict.ts';
import { faultsOf, opened, rehashed, unzipped, zipped, type Files } from './testing.ts';
import { verifyBundle } from './verify.ts';

const BETTER = expect.stringContaining('run.json: The run’s verdict is better than its pages give.');
const REL_NEXT = '<a rel="next" href="/2?sid=Zq7Kp2Vw9">Next</a>';
const COMPLETE = decideVerdict({ checks: [{ code: 'no_sign_of_more', message: 'No sign of more.' }] });

async function bundled(body, pages, scope = 'list', change = (run) => run) {
  const rig = new Rig(body, pages);
  const run = change(await rig.run({ scope }));
  return opened({ run, definition: rig.definition, snapshotOf: (batch) => rig.trees.get(batch).snapshot });
}

function edited(files: Files, path: string, change: (json: any) => unknown) {
  const json = JSON.parse(files[path]);
  change(json);
  return rehashed({ ...files, [path]: JSON.stringify(json) });
}
const claiming = (files, judged) => edited(files, 'run.json', (run) => Object.assign(run, judged));
const withOtherSigns = (files) =>
  edited(files, 'manifest.json', (manifest) => (manifest.signsDigest = 'other'));

test('the report prints the verdict with its reasons', async () => {
  const scrolled = await bundled(listDefinition({ paging: { type: 'scroll' } }), { '/1': list('ab') });
  const short = await bundled(listDefinition(), { '/1': list('ab', REL_NEXT) }, 'page');
  const whole = await bundled(listDefinition(), { '/1': list('ab') }, 'page');
  for (const [{ verified, files, warnings }, word] of [
    [scrolled, 'Unverified'],
    [short, 'Incomplete'],
    [whole, 'Complete'],
  ] as const) {
    expect([verified.faults, verified.notes, warnings]).toEqual([[], [], []]);
    const { checks, doubts, issues } = verified.verdict;
    expect(files['report.html']).toContain(`>${word}</span>`);
    expect(files['report.html']).toContain(`<li>${[...checks, ...doubts, ...issues][0].message}</li>`);
  }
  expect(short.text).not.toContain('Zq7Kp2Vw9');
});

test('a verdict that is better than the pages give is refused', async () => {
  for (const [more, page, scope] of [
    [{}, list('ab', REL_NEXT), 'page'],
    [NEXT, list('ab', nextTo('/2')), 'page'],
    [{ paging: { type: 'scroll' } }, list('ab'), 'list'],
  ]) {
    const { files } = await bundled(listDefinition(more), { '/1': page }, scope);
    expect(await faultsOf(claiming(files, COMPLETE))).toEqual([BETTER]);
  }
  const { files } = await bundled(listDefinition(), { '/1': list('ab') });
  const counted = decideVerdict({
    checks: [{ code: 'count_agrees', message: 'The site counts 2 rows too.' }],
  });
  expect(await faultsOf(claiming(files, counted))).toEqual([BETTER]);
  const { verdict } = decideVerdict({});
  expect(await faultsOf(claiming(files, { verdict: { ...verdict, result: 'complete' } }))).toEqual([
    expect.stringContaining('does not follow'),
  ]);
});

test.each([[{ '/1': list('a', nextTo('/2')), '/2': list('b') }], [{ '/1': [list('a', BUTTON), list('b')] }]])(
  'a list cannot be cut short of its last page (%#)',
  async (pages) => {
    const { files } = await bundled(listDefinition(NEXT), pages);
    const {
      'batches/00002.json': gone,
      [`snapshots/${JSON.parse(gone).sourceVersion}.json`]: _,
      ...rest
    } = files;
    const short = edited(
      edited(rest, 'manifest.json', ({ captured }) => captured.pop()),
      'run.json',
      (run) => {
        run.traversal.report.pages.pop();
        run.coverage.observed = 1;
      },
    );
    expect(await faultsOf(short)).toEqual([BETTER]);
  },
);

test('sharper signs than the maker’s are a note, but what the definition itself shows stays a fault', async () => {
  const honest = await bundled(listDefinition(), { '/1': list('ab') }, 'page');
  const noticed = await bundled(listDefinition(), { '/1': list('ab', REL_NEXT) }, 'page');
  const head = (files) => files['report.html'].split('<h2>')[0];
  const report = noticed.files['report.html'].replace(head(noticed.files), head(honest.files));
  const blind = claiming(
    { ...noticed.files, 'report.html': report },
    { verdict: honest.verified.verdict, complete: true },
  );
  expect(await verifyBundle(zipped(withOtherSigns(blind)))).toMatchObject({
    faults: [],
    notes: [expect.stringContaining('This one would call the run Incomplete. The list has more rows')],
  });
  const paged = await bundled(listDefinition(NEXT), { '/1': list('ab', nextTo('/2')) }, 'page');
  expect(await faultsOf(withOtherSigns(claiming(paged.files, COMPLETE)))).toEqual([BETTER]);
});

test('a run that was judged before its signs were known is bundled with the lower verdict', async () => {
  const { verified, warnings } = await bundled(
    listDefinition(),
    { '/1': list('ab', REL_NEXT) },
    'page',
    (run) => ({ ...run, ...COMPLETE }),
  );
  expect(verified).toMatchObject({ faults: [], complete: false });
  expect(warnings).toEqual([expect.stringContaining('the bundle calls the run Incomplete')]);
});

test('redaction spares what tells that the list goes on, and no token beside it', async () => {
  const pager =
    '<nav><a data-go="next" data-key="Zq7Kp2Vw9">›</a><input type="hidden" name="user" value="bob"></nav><p data-user="eve">';
  const body = listDefinition({ paging: { type: 'next', selector: '[data-go=next]' } });
  const { verified, text, warnings } = await bundled(body, { '/1': list('ab', pager) }, 'page');
  expect([verified.faults, warnings]).toEqual([[], []]);
  expect(text).toContain('"data-go","next"');
  expect(text).not.toMatch(/Zq7Kp2Vw9|"bob"|"eve"/);
});

const version1 = (name: string) => readFileSync(`fixtures/bundles/version-1/${name}.zip`);

test.each([
  ['unread-pages-and-details', false],
  ['count-and-total-mismatch', false],
  ['total-missing', false],
  ['next-unnoticed', true],
  ['next-in-a-circle', true],
  ['scrolled-over-known-rows', true],
  ['more-without-count', true],
  ['values-read-otherwise-now', false],
])('a bundle of version 1 is sound: %s', async (name, complete) => {
  const verified = await verifyBundle(version1(name));
  expect(verified).toMatchObject({ faults: [], complete });
  if (name === 'next-unnoticed') expect(verified.notes[0]).toContain('would call the run Incomplete');
});

test('a bundle of version 1 cannot drop what it left unread, or alter its report', async () => {
  const files = unzipped(version1('unread-pages-and-details'));
  const cleared = edited(files, 'batches/00001.json', (batch) =>
    Object.assign(batch, {
      resolutions: [],
      complete: true,
      groupCompleteness: { ...batch.groupCompleteness, '': true },
    }),
  );
  expect(await faultsOf(claiming(cleared, { complete: true }))).toEqual([BETTER]);
  const report = files['report.html'].replace('>Incomplete<', '>Complete<');
  expect(await faultsOf(rehashed({ ...files, 'report.html': report }))).toEqual([
    expect.stringContaining('report.html: For the verdict'),
  ]);
});
