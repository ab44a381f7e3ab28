// Saved pages in place of a site: `{address: html}`, or a list of frames, one for each click or scroll.
import { z } from 'zod';
import { check } from '../schema.ts';
import type { DocumentInput } from '../documents/open.ts';
import { linkTarget } from '../addresses.ts';
import { pageAt, TRIAL } from '../plan/extract.ts';
import { controlAt } from '../signs/controls.ts';
import { isElement } from '../tree/tree.ts';
import type { JobHost, Tab, LoadedPage } from './host.ts';

const pagesSchema = z.record(z.string(), z.union([z.string(), z.array(z.string())]));

export type SavedPages = z.infer<typeof pagesSchema>;

export const readSavedPages = (json: unknown): SavedPages => check(pagesSchema, json, 'bad_replay');

// The text is decoded already, whatever encoding it declares.
const MIME_TYPE = 'text/html; charset=utf-8';

const documentOf = (url: string, html: string): DocumentInput => ({
  bytes: new TextEncoder().encode(html.trim() ? html : '<html></html>'),
  url,
  mimeType: MIME_TYPE,
});

/** Each click or scroll shows the next frame, unless it is on a link to another page. */
function replayTab(framesAt: (url: string) => string[], openDocument: JobHost['openDocument']): Tab {
  let [url, frame] = ['', 0];
  let page: LoadedPage;
  return {
    waitMs: 0,
    isUsers: false,
    async step(step) {
      const clicked = step.type === 'click' ? page.tree.nodes[step.target] : undefined;
      const link = clicked && isElement(clicked) && controlAt(pageAt(page.tree, TRIAL), clicked).url;
      const moves = !!clicked || step.type === 'scroll';
      const isAtEnd = moves && frame + 1 === framesAt(url).length;
      if (step.type === 'load') [url, frame] = [step.url, 0];
      else if (link && isAtEnd) [url, frame] = [link, 0];
      else if (moves && !isAtEnd) frame++;
      page = await openDocument(documentOf(url, framesAt(url)[frame]!));
      return { url, page, state: 'settled', outcome: step.type === 'scroll' && isAtEnd ? 'end' : undefined };
    },
    close: async () => {},
  };
}

/** An address that is not listed fails as the network would. Nothing is waited for. */
export function replayOf(
  pages: SavedPages,
  openDocument: JobHost['openDocument'],
): Required<Pick<JobHost, 'fetch' | 'openTab' | 'sleep'>> {
  const byAddress = new Map(Object.entries(pages).map(([url, page]) => [linkTarget(url), [page].flat()]));
  const framesAt = (url: string): string[] => {
    const frames = byAddress.get(linkTarget(url));
    if (!frames?.length) throw new Error('The page is not among the saved ones.');
    return frames;
  };
  return {
    fetch: async (url) => ({
      status: 200,
      bytes: new TextEncoder().encode(framesAt(url)[0]),
      contentType: MIME_TYPE,
    }),
    openTab: async () => replayTab(framesAt, openDocument),
    sleep: async () => {},
  };
}
