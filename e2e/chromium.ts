// Playwright keeps every tab that it is attached to visible, turns off throttling and HTTPS-First, and cannot reach
// Chrome's own prompts. Tests of those speak to Chromium itself.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { expect } from '@playwright/test';
import { findChrome } from '../src/node/browser/find.ts';
import { OFFLINE } from './harness.ts';

/** `more` flags come last, and so outrank the usual ones. With a `display`, it has a window there. */
export function startChromium(more: string[] = [], display?: string, preferences = {}) {
  const profile = mkdtempSync(join(tmpdir(), 'factpin-chromium-'));
  mkdirSync(join(profile, 'Default'));
  writeFileSync(join(profile, 'Default/Preferences'), JSON.stringify(preferences));
  const flags = [
    display ? '--ozone-platform=x11' : '--headless',
    '--remote-debugging-pipe',
    '--enable-unsafe-extension-debugging',
    '--no-first-run',
  ];
  const quiet = ['--disable-background-networking', '--disable-component-update', ...OFFLINE];
  const root = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const child = spawn(
    findChrome()!,
    [...flags, ...quiet, ...root, ...more, `--user-data-dir=${profile}`, 'about:blank'],
    {
      env: { ...process.env, DISPLAY: display },
      stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
    },
  );
  const waiting = new Map<number, (message: any) => void>();
  let unread = '';
  (child.stdio[4] as Readable).setEncoding('utf8').on('data', (text: string) => {
    const messages = (unread + text).split('\0');
    unread = messages.pop()!;
    for (const message of messages.map((each) => JSON.parse(each))) waiting.get(message.id)?.(message);
  });
  const send = (method: string, params: object = {}, sessionId?: string) =>
    new Promise<any>((done, reject) => {
      const id = waiting.size + 1;
      waiting.set(id, ({ result, error }) => (error ? reject(new Error(error.message)) : done(result)));
      (child.stdio[3] as Writable).write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    });
  /** Opens a page once `ready` is defined there, and returns what evaluates in it. */
  const open = async (url: string, ready: string) => {
    const { targetId } = await send('Target.createTarget', { url });
    const { sessionId } = await send('Target.attachToTarget', { targetId, flatten: true });
    const evaluate = async (expression: string) =>
      (
        await send(
          'Runtime.evaluate',
          { expression, awaitPromise: true, returnByValue: true, userGesture: true },
          sessionId,
        )
      ).result.value;
    await expect.poll(() => evaluate(`!!${ready}`).catch(() => false)).toBe(true);
    return evaluate;
  };
  const close = async () => {
    void send('Browser.close');
    await once(child, 'exit');
    rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  };
  return { send, open, close };
}

/** Loads the extension, which has access to no site yet. */
export async function loadExtension(chromium: ReturnType<typeof startChromium>) {
  const { id } = await chromium.send('Extensions.loadUnpacked', { path: resolve('dist/extension') });
  const control = await chromium.open(`chrome-extension://${id}/control.html`, 'chrome.permissions');
  const call = (name: string, request: object, more = '') =>
    control(
      `chrome.runtime.sendMessage(${JSON.stringify({ channel: 'panel', name, request })}).then(({ value }) => value${more})`,
    );
  async function define(body: object) {
    const text = JSON.stringify(body);
    await expect.poll(() => call('importDefinition', { text })).toHaveProperty('ref');
    return call('importDefinition', { text }, '.ref');
  }
  const stored = async (runId: string) =>
    JSON.parse(await call('buildExport', { runId, format: 'run' }, '.blob.text()'));
  return { id, control, call, define, stored };
}
