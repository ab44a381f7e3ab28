// A test's own pages on the demo site's server, and short ways to capture them and read what was stored.
import type { Page } from '@playwright/test';
import type { Reply, Route } from '../fixtures/site/route.ts';
import { startSite, type Site } from '../fixtures/site/server.ts';
import { tablesOf } from '../src/engine/run/rows.ts';
import type { Run } from '../src/engine/run/run.ts';
import type { ExtensionBrowser } from '../src/node/browser/launch.ts';
import { captureCommand, OUTPUT_KEY, type Command } from '../src/protocol/command.ts';
import { unwrap } from '../src/model/result.ts';
import { test as withExtension } from './harness.ts';

export { expect } from './harness.ts';

/** The first two are granted. */
export const [HOME, PARTNER, STRANGER] = ['home.test', 'partner.test', 'stranger.test'];

/** Counts every click on the page, across reloads. */
export const CLICK_COUNTER = `<script>addEventListener('click', () => sessionStorage.clicks = +(sessionStorage.clicks ?? 0) + 1)</script>`;

export const listOf = (...items: string[]) => `<ul>${items.map((item) => `<li>${item}</li>`).join('')}</ul>`;

/** A definition with one row for each `li`, and its text as the one column. */
export const listDefinition = (more: object = {}) => ({
  factpin: 1,
  name: 'List',
  records: [{ name: 'item', selector: 'li', fields: [{ id: 'text' }] }],
  ...more,
});

export const valuesOf = (run: Run) =>
  tablesOf(run)[0]!.rows.map((row) =>
    row.cells.map((cell) => cell.facts.map((fact) => fact.value).join('|')),
  );

export class Stage {
  constructor(
    readonly extension: ExtensionBrowser,
    readonly page: Page,
    readonly tabId: number,
    readonly site: Site,
    readonly replies: Map<string, Route['reply']>,
  ) {}

  /** Returns the address. */
  serve(path: string, reply: string | (() => Reply | Promise<Reply>), host = HOME) {
    this.replies.set(path, typeof reply === 'string' ? () => ({ body: `<!doctype html>${reply}` }) : reply);
    return this.site.url.replace('127.0.0.1', host) + path;
  }

  async open(body: string, host = HOME) {
    await this.page.goto(this.serve('/stage', body, host));
  }

  async define(definition: object) {
    return unwrap(await this.extension.call('importDefinition', { text: JSON.stringify(definition) })).ref;
  }

  async command(definition: object, more: Partial<Command> = {}): Promise<Command> {
    return { ...captureCommand(this.tabId, await this.define(definition)), ...more };
  }

  /** Sends the command, which must give rows, and reads its run back. */
  async run(command: Command) {
    const capture = unwrap(await this.extension.call('runCommand', command))._capture[OUTPUT_KEY]!;
    if (!capture.ok) throw new Error(capture.problem.message);
    return { runId: capture.runId, ...(await this.storedRun(capture.runId)) };
  }

  async capture(definition: object, more: Partial<Command> = {}) {
    return this.run(await this.command(definition, more));
  }

  async storedRun(runId: string): Promise<Run> {
    const control = await this.extension.controlPage();
    const text = await control.evaluate(async (id) => {
      const call = { channel: 'panel', name: 'buildExport', request: { runId: id, format: 'run' } };
      return (await chrome.runtime.sendMessage(call)).value.blob.text();
    }, runId);
    return JSON.parse(text);
  }

  /** Everything in IndexedDB whose key starts with `kind`, with snapshots unpacked to text. */
  async stored(kind = ''): Promise<any[]> {
    return (await this.extension.controlPage()).evaluate(async (wanted) => {
      const done = (request: IDBRequest) =>
        new Promise<any>((end) => (request.onsuccess = () => end(request.result)));
      if (!(await indexedDB.databases()).length) return [];
      const database = await done(indexedDB.open('factpin'));
      const range = wanted ? IDBKeyRange.bound([wanted], [wanted, []]) : undefined;
      const values = await done(database.transaction('records').objectStore('records').getAll(range));
      database.close();
      for (const value of values.filter((each: any) => each.blob)) {
        const bytes = value.blob.stream();
        const plain = value.encoding === 'gzip' ? bytes.pipeThrough(new DecompressionStream('gzip')) : bytes;
        value.blob = await new Response(plain).text();
      }
      return values;
    }, kind);
  }

  clicks() {
    return this.page.evaluate(() => Number(sessionStorage.clicks ?? 0));
  }
}

export const test = withExtension.extend<{ stage: Stage }, { granted: void }>({
  granted: [
    async ({ extension }, use) => {
      for (const host of [HOME, PARTNER]) await extension.grantSite(`http://${host}/`);
      await use();
    },
    { scope: 'worker' },
  ],
  stage: async ({ extension, page, granted: _granted }, use) => {
    const replies = new Map<string, Route['reply']>();
    const reply: Route['reply'] = (visit) => replies.get(visit.url.pathname)?.(visit) ?? { status: 404 };
    const site = await startSite([{ path: /^\/stage/, open: true, reply }]);
    await use(new Stage(extension, page, await extension.tabIdOf(page), site, replies));
    await site.close();
  },
});
