// What users download, tried as they would. `npm run test:git-install` adds the install from a git URL.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@playwright/test';
import { unzipSync } from 'fflate';
import { startSite, type Site } from '../fixtures/site/server.ts';
import { capture, exportAs, openDemo } from '../scripts/demo.ts';
import { launch } from './harness.ts';
import { definitionPath, signInProfile, start, useHome } from './programs.ts';
import { LANGUAGES } from '../src/engine/documents/pdf/ocr/language.ts';

let home: ReturnType<typeof useHome>;
let site: Site;
test.beforeAll(async () => {
  home = useHome();
  site = await startSite();
});
test.afterAll(async () => {
  await site.close();
  home.remove();
});

async function run(cwd: string, program: string, ...args: string[]) {
  const { status, stdout, stderr } = await start(program, args, { cwd }).ended;
  expect(status, stderr).toBe(0);
  return stdout;
}

const SCRIPT = `
import { readFile } from 'node:fs/promises';
import { AppNode, compile, headlessTransport, memoryRegistry, rows } from 'factpin';
import schema from 'factpin/schemas/factpin.schema.json' with { type: 'json' };
const [path, url] = process.argv.slice(2);
const registry = memoryRegistry();
const { ref } = await registry.register(compile(await readFile(path, 'utf8')));
const app = new AppNode({ registry, transport: headlessTransport() });
const run = await app.capture(ref, url).finally(() => app.close());
console.log(JSON.stringify([schema.type, run.complete, rows(run).map((row) => row.Order)]));`;

/** Without the optional packages, which nothing but the queue may need. */
async function installAndCapture(name: string, source: string) {
  const folder = join(home.folder, name);
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{}');
  const install = ['install', source, '--omit=optional', '--prefer-offline', '--no-audit', '--no-fund'];
  await Promise.all([run(folder, 'npm', ...install), signInProfile(site)]);
  const job = [definitionPath('orders'), `${site.url}/orders`];
  const numbers = site.data.orders.slice(0, 12).map(({ number }) => number);

  const command = join(folder, 'node_modules/.bin/factpin');
  const lines = await run(folder, command, 'capture', ...job, '--headless', '--format', 'jsonl');
  expect(
    lines
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).Order),
  ).toEqual(numbers);
  writeFileSync(join(folder, 'job.mjs'), SCRIPT);
  expect(JSON.parse(await run(folder, process.execPath, 'job.mjs', ...job))).toEqual([
    'object',
    true,
    numbers,
  ]);
  expect(
    readFileSync(join(folder, 'node_modules/factpin/dist/types/node/library/index.d.ts'), 'utf8'),
  ).toContain('compile');
  const worker = await start(command, ['worker', '--redis', 'none']).ended;
  expect(worker).toMatchObject({ status: 2, stderr: expect.stringContaining('npm install bullmq') });
}

test('the command and the library run from the packed tarball', async () => {
  test.setTimeout(240_000);
  // The build is there already.
  const packed = await run(
    '.',
    'npm',
    'pack',
    '--ignore-scripts',
    '--silent',
    '--pack-destination',
    home.folder,
  );
  await installAndCapture('tarball', join(home.folder, packed.trim()));
});

test('the command and the library run from a git URL @git', async () => {
  test.skip(
    process.env.npm_lifecycle_event !== 'test:git-install',
    'It installs and builds everything anew.',
  );
  test.setTimeout(600_000);
  await run(home.folder, 'git', 'clone', '--quiet', resolve('.'), 'repository');
  await installAndCapture('git', `git+${pathToFileURL(join(home.folder, 'repository')).href}`);
});

test('the package depends on what it imports, and loads the large packages only on demand', () => {
  const { dependencies, optionalDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  const STATIC = /(?:\bfrom '|\bfrom"|\bimport")([\w@.][\w@./:-]*)["']/g;
  const DYNAMIC = /\b(?:import|require)\(["`]([\w@][\w@./:-]*)["`]/g;
  const importsOf = (path: string, ...patterns: RegExp[]) =>
    patterns.flatMap((pattern) =>
      [...readFileSync(path, 'utf8').matchAll(pattern)].map((match) => match[1]!),
    );
  const isPackage = (name: string) => !name.startsWith('.') && !isBuiltin(name);
  const packageOf = (name: string) => /^(@[^/]+\/)?[^/]+/.exec(name)![0];
  const files = ['dist/node', 'dist/types']
    .flatMap((folder) =>
      readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => resolve(folder, name)),
    )
    .filter((path) => /\.[jt]s$/.test(path));
  const imported = files.flatMap((path) => importsOf(path, STATIC, DYNAMIC)).filter(isPackage);
  // The language data is found by its path, and not imported.
  imported.push(...LANGUAGES.map((language) => `@tesseract.js-data/${language}`));
  expect([...new Set(imported.map(packageOf))].sort()).toEqual(
    Object.keys({ ...dependencies, ...optionalDependencies }).sort(),
  );

  const atStart = new Set(
    files.filter((path) => /dist.node.(cli|index|assets.(program|command)-.*)\.js$/.test(path)),
  );
  const packages: string[] = [];
  for (const path of atStart)
    for (const name of importsOf(path, STATIC))
      if (name.startsWith('.')) atStart.add(resolve(dirname(path), name));
      else if (isPackage(name)) packages.push(name);
  expect(atStart.size).toBeGreaterThan(4);
  expect(packages.filter((name) => name !== 'fflate')).toEqual([]);
});

test('the zip for the store loads, captures, shows evidence and exports', async () => {
  test.slow();
  const zip = (await run('.', process.execPath, '--import', 'tsx', 'scripts/package.ts', home.folder)).trim();
  const folder = join(home.folder, 'unzipped');
  for (const [name, bytes] of Object.entries(unzipSync(readFileSync(zip)))) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), bytes);
  }
  expect(JSON.parse(readFileSync(join(folder, 'manifest.json'), 'utf8'))).not.toHaveProperty('key');
  const extension = await launch({ extension: folder });
  try {
    const page = await extension.context.newPage();
    const panel = await openDemo(extension, page, site);
    await capture(panel);
    const { number } = site.data.orders[0]!;
    await panel.getByRole('gridcell', { name: number }).click();
    await expect(panel.locator('mark')).toHaveText(number);
    const csv = readFileSync(await exportAs(panel, 'CSV', home.folder), 'utf8');
    expect(csv.trim().split('\n')).toHaveLength(13);
    expect(csv).toContain(number);
  } finally {
    await extension.close();
  }
});
