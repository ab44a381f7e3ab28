import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from '@playwright/test';
import { findChrome } from '../src/node/browser/find.ts';
import { launch } from './harness.ts';

test('a browser that does not start gives way to the next', async ({}, info) => {
  test.skip(process.platform === 'win32');
  const [folder, before] = [info.outputPath('bin'), { ...process.env }];
  const scripts = {
    'google-chrome': 'echo broken >> "$LOG"; exit 127',
    'google-chrome-stable': `echo sound >> "$LOG"; PATH='${before.PATH}' exec '${findChrome()}' "$@"`,
  };
  mkdirSync(folder, { recursive: true });
  for (const [name, start] of Object.entries(scripts)) {
    const version = '[ "$1" = --version ] && echo Google Chrome 999.0.1.2 && exit';
    writeFileSync(join(folder, name), `#!/bin/sh\nLOG='${folder}/log'\n${version}\n${start}\n`, {
      mode: 0o700,
    });
  }
  Object.assign(process.env, { PATH: folder + delimiter + before.PATH, FACTPIN_CHROME: '' });
  try {
    const extension = await launch();
    const control = await extension.controlPage();
    expect(await control.evaluate(() => chrome.runtime.getManifest().name)).toBe('Factpin');
    await extension.close();
    expect(readFileSync(join(folder, 'log'), 'utf8')).toBe('broken\nsound\n');
  } finally {
    Object.assign(process.env, { PATH: before.PATH, FACTPIN_CHROME: before.FACTPIN_CHROME ?? '' });
  }
});
