import { gzipSync } from 'node:zlib';
import type { Page } from 'playwright-core';
import { signIn } from '../../fixtures/site/sign-in.ts';
import { openDemo } from '../../scripts/demo.ts';
import type { Benchmark, Comparison } from '../benchmark.ts';
import { startRig } from '../crawling.ts';
import { valueOf } from '../extension.ts';

const [INJECTED_KB, PANEL_KB] = [30, 120];

/** The text of each of the extension's scripts that the page has parsed, in any world, by its path. */
async function scriptsIn(page: Page): Promise<Map<string, string>> {
  const session = await page.context().newCDPSession(page);
  const ids = new Map<string, string>();
  session.on('Debugger.scriptParsed', ({ url, scriptId }) => {
    if (url.startsWith('chrome-extension:')) ids.set(new URL(url).pathname, scriptId);
  });
  await session.send('Debugger.enable');
  const scripts = new Map<string, string>();
  for (const [path, scriptId] of ids)
    scripts.set(path, (await session.send('Debugger.getScriptSource', { scriptId })).scriptSource);
  await session.detach();
  return scripts;
}

function weigh(subject: string, files: string[], against: number): Comparison {
  if (!files.length) throw new Error(`Nothing was loaded for ${subject}.`);
  const measured = files.reduce((sum, text) => sum + gzipSync(text).length, 0) / 1000;
  return {
    subject,
    measured,
    against,
    unit: 'kB',
    target: 1,
    note: files.length > 1 ? `${files.length} files` : '',
  };
}

async function weighPanel(subject: string, panel: Page): Promise<Comparison> {
  const styles = await panel.evaluate(() =>
    Promise.all(
      [...document.styleSheets].flatMap(({ href }) =>
        href ? fetch(href).then((reply) => reply.text()) : [],
      ),
    ),
  );
  return weigh(subject, [...(await scriptsIn(panel)).values(), ...styles], PANEL_KB);
}

export default {
  title: 'the code that the browser loads, each file gzipped alone',
  sides: ['loaded', 'allowed'],
  async *run() {
    const rig = await startRig({});
    const { extension, site } = rig;
    try {
      const page = extension.context.pages()[0]!;
      let panel = await openDemo(extension, page, site);
      await panel.getByRole('button', { name: 'Capture', exact: true }).waitFor();
      await panel.getByRole('region', { name: 'What this definition does' }).waitFor();
      yield await weighPanel('panel, on a page with a definition', panel);

      await panel.close();
      await signIn(page, site, '/history/links');
      panel = await extension.clickToolbar(page);
      await panel.getByRole('gridcell').first().waitFor();
      yield await weighPanel('panel, with a suggestion and its rows', panel);

      const tabId = await extension.tabIdOf(page);
      await valueOf(extension.call('injectAuthoring', { tabId, script: 'picker' }));
      const injected = await scriptsIn(page);
      if (!injected.size) throw new Error('No injected script was seen.');
      for (const [path, text] of injected) yield weigh(path.split('/').at(-1)!, [text], INJECTED_KB);
    } finally {
      await rig.close();
    }
  },
} satisfies Benchmark;
