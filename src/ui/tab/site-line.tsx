import type { VNode } from 'preact';
import browser from 'webextension-polyfill';
import { toast } from '../kit/toast.tsx';
import { shortAddress } from '../kit/wording.ts';
import type { ReadableTab } from '../kit/active-tab.ts';

/** The page's address and, while access lasts only for this visit, the way to keep it. */
export function SiteLine({ tab }: { tab: ReadableTab }): VNode {
  async function allow(): Promise<void> {
    const granted = await browser.permissions.request({ origins: [tab.sitePattern] });
    toast(granted ? 'This site no longer needs the toolbar button.' : 'Allowed for this visit only.');
  }
  return (
    <p class="line small">
      <span class="muted clipped grow" title={tab.url}>
        {shortAddress(tab.url)}
      </span>
      {tab.access === 'tab' && (
        <button type="button" class="link" onClick={() => void allow()}>
          Always allow this site
        </button>
      )}
    </p>
  );
}
