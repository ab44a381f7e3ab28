import { useEffect, useRef } from 'preact/hooks';
import browser from 'webextension-polyfill';
import type { FollowerEvent } from '../../../protocol/picker.ts';
import { connectTo } from '../connect.ts';

/**
 * Calls `look` now and whenever the tab shows something new, never twice at once. Without a tab, it rests.
 * `isWanted` turns false when an answer would be about a page that is no longer followed.
 */
export function useFollowedPage(
  tab: { id: number; url: string } | undefined,
  look: (event: FollowerEvent, isWanted: () => boolean) => Promise<unknown>,
): void {
  const latest = useRef(look);
  latest.current = look;
  useEffect(() => {
    if (!tab) return;
    let [wanted, looking] = [true, false];
    let waiting: FollowerEvent | undefined;
    let port: browser.Runtime.Port | undefined;

    async function onEvent(event: FollowerEvent): Promise<void> {
      waiting = { before: event.before ?? waiting?.before };
      if (looking) return;
      for (looking = true; waiting && wanted;) {
        const next = waiting;
        waiting = undefined;
        await latest.current(next, () => wanted);
      }
      looking = false;
    }
    async function connect(): Promise<void> {
      // If the page cannot be reached, the next snapshot reports why.
      const made = await connectTo<FollowerEvent>('follower', tab!.id, (event) => void onEvent(event)).catch(
        () => undefined,
      );
      if (!wanted) return made?.disconnect();
      port?.disconnect();
      port = made;
      await onEvent({});
    }
    const onUpdated = (id: number, { status }: { status?: string }): void => {
      if (id === tab.id && status === 'complete') void connect();
    };

    const onAllowed = (): void => void onEvent({});

    browser.tabs.onUpdated.addListener(onUpdated);
    browser.permissions.onAdded.addListener(onAllowed);
    void connect();
    return () => {
      wanted = false;
      browser.tabs.onUpdated.removeListener(onUpdated);
      browser.permissions.onAdded.removeListener(onAllowed);
      port?.disconnect();
    };
  }, [tab?.id, tab?.url]);
}
