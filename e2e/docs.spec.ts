// Each example of the two pages for programmers runs against the built package, and must print what the page shows.
import { copyFileSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { startSite } from '../fixtures/site/server.ts';
import { signIn } from '../fixtures/site/sign-in.ts';
import { savePairing } from '../src/node/client/pairing.ts';
import { expect, test } from './harness.ts';
import {
  CLI,
  definitionPath,
  pair,
  signInProfile,
  skipsRedis,
  start,
  startRedis,
  startWorker,
  useHome,
} from './programs.ts';

function examplesOf(page: string) {
  const blocks = [...readFileSync(`docs/${page}.md`, 'utf8').matchAll(/^```(\w+)\n([^]*?)^```$/gm)];
  return blocks.flatMap(([, language, code], at) =>
    language === 'text'
      ? []
      : { language, code: code!, name: `${basename(page)}-${at}.mjs`, prints: blocks[at + 1]?.[2] },
  );
}

let home: ReturnType<typeof useHome>;
test.beforeAll(() => {
  home = useHome();
  mkdirSync(join(home.folder, 'node_modules'));
  symlinkSync(resolve('.'), join(home.folder, 'node_modules/factpin'));
  copyFileSync(definitionPath('orders'), join(home.folder, 'orders.json'));
});
test.afterAll(() => home.remove());

async function check(
  { language, code, name, prints }: ReturnType<typeof examplesOf>[number],
  portal = '',
  env = {},
) {
  const text = code.replaceAll('https://portal.example', portal);
  if (language === 'js') writeFileSync(join(home.folder, name), text);
  const args = language === 'js' ? [name] : [CLI, ...text.trim().split(' ').slice(1)];
  const result = await start(process.execPath, args, { cwd: home.folder, env }).ended;
  expect(result, code).toMatchObject({ status: 0, stderr: '' });
  if (language === 'js') expect(result.stdout.trim()).toBe(prints!.trim());
  else expect(existsSync(join(home.folder, args.at(-1)!))).toBe(true);
}

const EXAMPLES = ['guide/automation', 'reference/programs'].flatMap(examplesOf);
const needsBrowser = ({ code }: { code: string }) => code.includes('portal.example');

test('the examples of the library run', async () => {
  const examples = EXAMPLES.filter((example) => !needsBrowser(example));
  expect(examples.length).toBeGreaterThan(3);
  await Promise.all(examples.map((example) => check(example)));
});

test('the examples of automation run', async ({ extension, page }) => {
  test.setTimeout(400_000);
  const site = await startSite();
  await Promise.all([signIn(page, site), signInProfile(site)]);
  await extension.grantSite(site.url);
  const app = await pair(extension, [site.url]);
  await savePairing(app.code);
  try {
    const examples = EXAMPLES.filter(needsBrowser);
    expect(examples.length).toBeGreaterThan(4);
    for (const example of examples) {
      if (!example.code.includes('factpin/queue')) await check(example, site.url);
      else if (!skipsRedis('the example of the queue')) {
        const redis = await startRedis(home.folder);
        try {
          const worker = await startWorker(redis.url);
          await check(example, site.url, { FACTPIN_REDIS: redis.url }).finally(worker.stop);
        } finally {
          await redis.stop();
        }
      }
    }
  } finally {
    await Promise.all([app.remove(), site.close()]);
  }
});

test("the examples agree with the package's types", async () => {
  const scripts = EXAMPLES.filter(({ language }) => language === 'js');
  for (const { name, code } of scripts) writeFileSync(join(home.folder, name), code);
  const options =
    '--noEmit --allowJs --checkJs --strict --noImplicitAny false --module nodenext --types node';
  const args = [
    ...options.split(' '),
    '--typeRoots',
    resolve('node_modules/@types'),
    ...scripts.map(({ name }) => name),
  ];
  const result = await start(resolve('node_modules/.bin/tsc'), args, { cwd: home.folder }).ended;
  expect(result).toMatchObject({ status: 0, stdout: '' });
});
