// Saved pages in place of a site: `{address: html}`, or a list of frames, one for each click or scroll.
import { z } from 'zod';
import { check } from '../schema.ts';
import type { DocumentInput } from '../documents/open.ts';
import { linkTarget } from '../addresses.ts';
import type { CrawlHost, Session } from './host.ts';

const pagesSchema = z.record(z.string(), z.union([z.string(), z.array(z.string())]));

export type SavedPages = z.infer<typeof pagesSchema>;

export const readSavedPages = (json: unknown): SavedPages => check(pagesSchema, json, 'bad_replay');

// The text is decoded already, whatever encoding it declares.
const MIME_TYPE = 'text/html; charset=utf-8';

function sessionOf(url: string, frames: readonly string[]): Session<DocumentInput> {
  let frame = 0;
  return {
    where: async () => ({ url }),
    prepare: async () => undefined,
    snapshot: async () => ({
      bytes: new TextEncoder().encode(frames[frame]!.trim() ? frames[frame] : '<html></html>'),
      url,
      mimeType: MIME_TYPE,
    }),
    async advance({ type }) {
      if (frame + 1 === frames.length) return type === 'scroll' ? 'end' : 'stuck';
      frame++;
      return 'moved';
    },
    close: async () => {},
  };
}

/** An address that is not listed fails as the network would. Nothing is waited for. */
export function replayOf(
  pages: SavedPages,
): Required<Pick<CrawlHost<DocumentInput>, 'fetch' | 'open' | 'sleep'>> {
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
    open: async (url) => sessionOf(url, framesAt(url)),
    sleep: async () => {},
  };
}
