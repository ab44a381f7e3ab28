import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findBrowsers, OLDEST_CHROME } from './find.ts';

test.skipIf(process.platform === 'win32')(
  'an old or broken browser is passed over, and a snap comes last',
  () => {
    const folder = mkdtempSync(join(tmpdir(), 'factpin-browsers-'));
    vi.stubEnv('FACTPIN_CHROME', '');
    onTestFinished(() => {
      vi.unstubAllEnvs();
      rmSync(folder, { recursive: true });
    });
    const places = Object.entries({
      old: 'echo Chromium 120.0.6099.224',
      stub: 'echo requires the chromium snap to be installed >&2; exit 1',
      snap: 'echo Chromium 156.0.1.2 snap',
      chrome: 'echo Google Chrome 150.0.1.2',
    }).map(([name, script]) => {
      writeFileSync(join(folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o700 });
      return join(folder, name);
    });
    const found = [...findBrowsers([join(folder, 'absent'), ...places])];
    expect(found.map((path) => basename(path))).toEqual(['chrome', 'snap']);
  },
);

test('the oldest version is that of the manifest', () => {
  expect(readFileSync('manifest.config.ts', 'utf8')).toContain(`minimum_chrome_version: '${OLDEST_CHROME}'`);
});
