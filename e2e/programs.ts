// Factpin as a program's author has it: the built command, a home folder of its own, and a real Redis.
import { spawn, spawnSync, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Site } from '../fixtures/site/server.ts';
import { signIn } from '../fixtures/site/sign-in.ts';
import { login } from '../src/node/client/login.ts';
import { findChrome } from '../src/node/browser/find.ts';
import type { ExtensionBrowser } from '../src/node/browser/launch.ts';
import { pairingCode } from '../src/protocol/app.ts';
import { unwrap } from '../src/model/result.ts';
import { sitePatternOf } from '../src/protocol/site.ts';
import { expect, OFFLINE } from './harness.ts';

export const CLI = resolve('dist/node/cli.js');
export const definitionPath = (name: string) => resolve(`fixtures/definitions/${name}.json`);
export const definitionText = (name: string) => readFileSync(definitionPath(name), 'utf8');

/** Starts a process, and gathers what it writes. */
export function start(program: string, args: string[], options: SpawnOptions & { input?: string } = {}) {
  // Playwright asks its own processes for colours.
  const env = { ...process.env, ...options.env, FORCE_COLOR: undefined };
  const child = spawn(program, args, { ...options, env });
  const output = { stdout: '', stderr: '' };
  child.stdout!.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr!.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  if (options.input !== undefined) child.stdin!.end(options.input);
  const ended = once(child, 'close').then(([status]) => ({ status: status as number | null, ...output }));
  return { child, output, ended };
}

export const factpin = (...args: string[]) => start(process.execPath, [CLI, ...args]).ended;

/** Gives this process and its children an empty FACTPIN_HOME, and a browser that reaches loopback alone. */
export function useHome() {
  const folder = mkdtempSync(join(tmpdir(), 'factpin-programs-'));
  const before = { ...process.env };
  const flags = OFFLINE.map((flag) => `'${flag}'`).join(' ');
  const script = `#!/bin/sh\necho $$ >> '${folder}/browsers'\nexec '${findChrome()}' ${flags} "$@"\n`;
  writeFileSync(join(folder, 'chrome'), script, { mode: 0o700 });
  Object.assign(process.env, { FACTPIN_HOME: join(folder, 'home'), FACTPIN_CHROME: join(folder, 'chrome') });
  return {
    folder,
    /** The process ids of the browsers that were started. */
    browsers: () => readFileSync(join(folder, 'browsers'), 'utf8').trim().split('\n').map(Number),
    remove() {
      for (const name of ['FACTPIN_HOME', 'FACTPIN_CHROME']) {
        if (before[name] === undefined) delete process.env[name];
        else process.env[name] = before[name];
      }
      rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
    },
  };
}

/** What `factpin login` does, without a window. */
export function signInProfile(site: Site) {
  const signedIn: Parameters<typeof login>[1]['signedIn'] = (page) => signIn(page, site);
  return login(site.url, { profile: 'default', headless: true, signedIn });
}

/** Below the ports that the system hands out by itself, so that no other test's server is given it meanwhile. */
export async function freePort(): Promise<number> {
  const port = 20_000 + Math.floor(Math.random() * 10_000);
  const server = createServer();
  const isFree = await once(server.listen(port, '127.0.0.1'), 'listening').then(
    () => true,
    () => false,
  );
  if (!isFree) return freePort();
  await once(server.close(), 'close');
  return port;
}

/** Pairs a program as the panel would. The extension must have been granted the sites. */
export async function pair(extension: ExtensionBrowser, urls: string[]) {
  const app = {
    id: crypto.randomUUID(),
    port: await freePort(),
    secret: crypto.randomUUID().replaceAll('-', ''),
  };
  unwrap(await extension.call('pairApp', { ...app, name: 'Test', sites: urls.map(sitePatternOf) }));
  const pairing = { ...app, extensionId: extension.extensionId };
  return {
    ...pairing,
    code: pairingCode(pairing),
    remove: () => extension.call('removeApp', { id: app.id }),
  };
}

export const HAS_REDIS = !spawnSync('redis-server', ['--version']).error;

/** The list reporter marks a skipped test, but does not say why. */
export function skipsRedis(what: string) {
  if (!HAS_REDIS) console.warn(`Skipping ${what}: redis-server is not installed.`);
  return !HAS_REDIS;
}

export async function startRedis(folder: string) {
  const port = await freePort();
  const server = start('redis-server', [
    '--bind',
    '127.0.0.1',
    '--port',
    `${port}`,
    '--save',
    '',
    '--dir',
    folder,
  ]);
  await expect.poll(() => server.output.stdout).toContain('Ready to accept');
  return { url: `redis://127.0.0.1:${port}`, stop: () => (server.child.kill('SIGKILL'), server.ended) };
}

export async function startWorker(redis: string, ...args: string[]) {
  const worker = start(process.execPath, [CLI, 'worker', ...args], {
    env: { FACTPIN_REDIS: redis },
  });
  await expect
    .poll(() => worker.output.stderr, { timeout: 60_000, intervals: [100] })
    .toContain('Waiting for jobs');
  return { ...worker, stop: () => (worker.child.kill('SIGINT'), worker.ended) };
}
