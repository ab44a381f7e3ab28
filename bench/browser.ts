// Chromium with the built extension, and the pages on loopback. No script of theirs runs, and no request leaves.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Page } from 'playwright-core';
import { build } from 'vite';
import { launch } from '../e2e/harness.ts';
import type { ExtensionBrowser } from '../src/node/browser/launch.ts';
import type { BenchPage } from './pages.ts';

const HEADERS = {
  'content-type': 'text/html; charset=utf-8',
  'content-security-policy': "default-src 'none'; style-src 'unsafe-inline'; form-action 'none'",
};

interface OpenPage {
  page: BenchPage;
  tab: Page;
  extension: ExtensionBrowser;
}

/** Opens each page in turn, in one browser. */
export async function* openPages(pages: readonly BenchPage[]): AsyncGenerator<OpenPage> {
  const server = createServer((request, response) => {
    response.writeHead(200, HEADERS).end(pages[Number(request.url!.slice(1))]?.html);
  });
  const extension = await launch();
  try {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    for (const [index, page] of pages.entries()) {
      const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/${index}`;
      const tab = await extension.context.newPage();
      // The policy does not stop a page from refreshing to another address.
      await tab.route(
        (asked) => asked.href !== url,
        (route) => route.abort('aborted'),
      );
      await tab.goto(url);
      yield { page, tab, extension };
      await tab.close();
    }
  } finally {
    await extension.close();
    server.close();
  }
}

/** A file of `in-page/` as a script. Once evaluated in a tab, its exports are the global `inPage`. */
export async function bundle(name: string): Promise<string> {
  const built = await build({
    configFile: false,
    logLevel: 'error',
    publicDir: false,
    build: {
      write: false,
      target: 'esnext',
      lib: { entry: `bench/in-page/${name}.ts`, name: 'inPage', formats: ['iife'] },
    },
  });
  const [result] = [built].flat();
  if (!result || !('output' in result)) throw new Error(`${name} was not built.`);
  return `${result.output[0].code}; globalThis.inPage = inPage; undefined`;
}
