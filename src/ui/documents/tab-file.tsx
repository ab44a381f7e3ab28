import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import { fileName } from '../kit/wording.ts';
import type { ReadableTab } from '../kit/active-tab.ts';
import { SiteLine } from '../tab/site-line.tsx';
import { FileBody } from './file-body.tsx';

/** The file that the tab shows. It is read again when the tab is reloaded. */
export default function TabFile({ tab }: { tab: ReadableTab }): VNode {
  const [loads, setLoads] = useState(0);
  useEffect(() => {
    const onUpdated = (id: number, { status }: { status?: string }): void => {
      if (id === tab.id && status === 'loading') setLoads((count) => count + 1);
    };
    browser.tabs.onUpdated.addListener(onUpdated);
    return () => browser.tabs.onUpdated.removeListener(onUpdated);
  }, []);
  return (
    <>
      <div class="file-heading">
        <h2 class="clipped">{fileName(tab.url)}</h2>
        <SiteLine tab={tab} />
      </div>
      <FileBody key={loads} source={{ tabId: tab.id }} />
    </>
  );
}
