// The small parts that lead from other views to files and tables. They are loaded with the panel.
import type { ComponentChildren, VNode } from 'preact';
import { callBackground } from '../../protocol/panel.ts';
import { Button } from '../kit/button.tsx';
import { useLoaded } from '../kit/hooks.ts';
import type { ActiveTab } from '../kit/active-tab.ts';
import { navigate } from '../kit/navigation.ts';

/** Whether the tab shows a file. The panel does not wait for the answer, but goes by the address meanwhile. */
export function useShowsFile(tab: ActiveTab | undefined): boolean {
  const url = tab && 'url' in tab ? tab.url : undefined;
  const { value } = useLoaded(
    async () => (url ? { url, answer: await callBackground('showsFile', { tabId: tab!.id }) } : undefined),
    [tab],
  );
  if (!url) return false;
  return value?.url === url && value.answer.ok
    ? value.answer.value
    : /\.(pdf|xml)$/i.test(new URL(url).pathname);
}

export function OtherWays({ tab, children }: { tab: ActiveTab; children?: ComponentChildren }): VNode {
  const page = 'url' in tab ? { tabId: tab.id, url: tab.url } : undefined;
  return (
    <div class="other-ways line">
      {page && (
        <Button small kind="quiet" icon="table" onClick={() => navigate('tables', page)}>
          All tables
        </Button>
      )}
      <Button small kind="quiet" icon="file" onClick={() => navigate('files', { tabId: page?.tabId })}>
        Open a file
      </Button>
      {children}
    </div>
  );
}
