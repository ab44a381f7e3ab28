import type { VNode } from 'preact';
import browser from 'webextension-polyfill';
import { sitePatternOf } from '../../protocol/site.ts';
import { Menu } from '../kit/menu.tsx';
import { counted } from '../kit/wording.ts';

/** The list may be in a frame of another site. Each site is allowed by itself, since most such frames are adverts. */
export function UnreadFrames({ urls }: { urls: string[] }): VNode | null {
  if (!urls.length) return null;
  const sites = new Set(
    urls.filter((url) => /^https?:$/.test(URL.parse(url)?.protocol ?? '')).map(sitePatternOf),
  );
  const items = [...sites].map((site) => ({
    label: new URL(site).hostname,
    choose: () => void browser.permissions.request({ origins: [site] }),
  }));
  return (
    <div class="line small muted">
      <span class="grow clipped">Not read: {counted(urls.length, 'embedded page')}</span>
      {items.length > 0 && (
        <Menu small kind="quiet" items={items}>
          Allow…
        </Menu>
      )}
    </div>
  );
}
