// Gathers a saved page's style sheets. The code that applies them is loaded only if one of them hides something.
import { checkLimit, type Watchdog } from '../../limits.ts';
import type { Snapshot } from '../../tree/snapshot.ts';
import { attributeIn } from './dom.ts';

/** The style sheets that were saved with a page. Nothing is ever fetched for one. */
export interface SheetLoader {
  /** What the page's links to them are relative to. */
  base: string;
  load(url: string): Promise<Uint8Array | undefined>;
}

export interface StyleSheet {
  css: string;
  /** The position of its `style` or `link` element. */
  position: number;
  /** The media queries that it applies under. */
  media: string[];
}

const HIDES = /display\s*:\s*none|visibility\s*:\s*(hidden|collapse)/i;
const IMPORT = /@import\s*(?:url\(\s*)?["']?([^"'()\s;]+)["']?\s*\)?([^;{]*)(;?)/gi;

/** In the order of the cascade. */
async function sheetsOf(snapshot: Snapshot, loader: SheetLoader | undefined): Promise<StyleSheet[]> {
  const { nodes, url: address } = snapshot;
  const sheets: StyleSheet[] = [];
  const loaded = new Set<string>();
  let size = 0;
  const add = async (sheet: StyleSheet, base = ''): Promise<void> => {
    for (const [, href, media, end] of loader ? sheet.css.matchAll(IMPORT) : [])
      if (end)
        await follow(href!, base, {
          ...sheet,
          media: [...sheet.media, media!.replace(/layer(\(.*?\))?/, '')],
        });
    sheets.push(sheet);
  };
  const follow = async (href: string, base: string, from: Omit<StyleSheet, 'css'>): Promise<void> => {
    const url = URL.canParse(href, base) ? new URL(href, base).href : undefined;
    if (url === undefined || loaded.has(url)) return;
    loaded.add(url);
    const bytes = await loader?.load(url);
    checkLimit('documentBytes', (size += bytes?.length ?? 0));
    if (bytes) await add({ ...from, css: new TextDecoder().decode(bytes) }, url);
  };
  for (let position = 0; position < nodes.length; position++) {
    const node = nodes[position]!;
    if (typeof node === 'string' || (node[0] !== 'style' && node[0] !== 'link')) continue;
    const place = { position, media: [attributeIn(node, 'media') ?? ''] };
    const css = node[2] > position + 1 ? nodes[position + 1] : undefined;
    const isLinked =
      attributeIn(node, 'rel')?.trim().toLowerCase() === 'stylesheet' &&
      attributeIn(node, 'disabled') === undefined;
    if (typeof css === 'string' && /^(text\/css)?$/i.test(attributeIn(node, 'type') ?? ''))
      await add({ ...place, css }, loader?.base);
    else if (loader && isLinked) await follow(attributeIn(node, 'href') ?? '', loader.base, place);
    else if (isLinked && /^https?:/.test(address)) snapshot.hasUnreadStyles = true;
  }
  return sheets;
}

/** Marks what the page's style sheets hide, in the snapshot that it is given. */
export async function obeyStyles(
  snapshot: Snapshot,
  watched: Watchdog,
  loader?: SheetLoader,
): Promise<Snapshot> {
  const sheets = await sheetsOf(snapshot, loader);
  if (!sheets.some(({ css }) => HIDES.test(css))) return snapshot;
  const { hideByStyle } = await import('./cascade.ts');
  watched(() => hideByStyle(snapshot, sheets));
  return snapshot;
}
