// What the built command and library do to the process that they run in.
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@playwright/test';
import { CLI, start } from './programs.ts';

const PROTECTED = resolve('fixtures/documents/protected.pdf');
const node = (args: string[], options = {}) => start(process.execPath, args, options);

test('a Node that cannot require an ES module is told which one to use', async () => {
  const { status, stderr } = await node(['--no-experimental-require-module', CLI, '--version']).ended;
  expect([status, stderr]).toEqual([2, expect.stringContaining('needs Node 20.19, or 22.12 or later')]);
});

test('a password comes from the environment, or is asked for at a terminal and not shown', async () => {
  const job = [CLI, 'tables', PROTECTED];
  expect((await node(job, { env: { FACTPIN_PASSWORD: 'harbour' } }).ended).status).toBe(0);
  expect(await node(job).ended).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Set FACTPIN_PASSWORD'),
  });

  const asked = node(['--import', 'data:text/javascript,process.stdin.isTTY=true', ...job]);
  await expect.poll(() => asked.output.stderr, { timeout: 30_000 }).toContain('Type the password');
  asked.child.stdin!.end('harbour\n');
  const { status, stdout, stderr } = await asked.ended;
  expect([status, (stdout + stderr).includes('harbour')]).toEqual([0, false]);
});

test('reading a PDF leaves the globals of a program as they are, and lets it end', async () => {
  const script = `
    import { readFileSync } from 'node:fs';
    import { tables } from '${pathToFileURL('dist/node/index.js').href}';
    const owners = [globalThis, console, JSON, Math, Promise, URL, ...[Array, ArrayBuffer, Map, Set, Uint8Array].map((each) => each.prototype)];
    const members = () => owners.flatMap((owner) => Object.entries(Object.getOwnPropertyDescriptors(owner)));
    const before = members();
    await tables({ bytes: readFileSync(process.argv[1]), url: 'https://bank.example/', password: 'harbour' });
    const isNew = ([name, { value, get }]) => !before.some(([key, old]) => key === name && (old.get || Object.is(old.value, value)));
    console.log(JSON.stringify(members().filter(isNew).map(([name]) => name)));`;
  expect(await node(['--input-type=module', '--eval', script, PROTECTED]).ended).toEqual({
    status: 0,
    stdout: '[]\n',
    stderr: '',
  });
});
