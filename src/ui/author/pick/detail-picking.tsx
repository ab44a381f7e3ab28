import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import type { FactpinDefinition } from '../../../engine/formats/factpin/schema.ts';
import { ask } from '../../extension.ts';
import { Waiting } from '../../kit/empty-state.tsx';
import { useLoaded } from '../../kit/hooks.ts';
import { Failed } from '../../kit/notice.tsx';
import { ColumnPicking, type ColumnPickingProps } from './column-picking.tsx';
import { textOf, withDetails } from '../edits.ts';
import { Preview } from '../preview.tsx';
import { useTrial } from '../trial.ts';

const LOAD_MS = 20_000;

/** Returns the address that the tab had. A page that never stops loading is taken as it is. */
async function visit(tabId: number, url: string): Promise<string | undefined> {
  const { url: from } = await browser.tabs.get(tabId);
  await new Promise<void>((resolve, reject) => {
    const end = (): void => (
      browser.tabs.onUpdated.removeListener(onUpdated),
      clearTimeout(timer),
      resolve()
    );
    const onUpdated = (id: number, { status }: { status?: string }): void => {
      if (id === tabId && status === 'complete') end();
    };
    const timer = setTimeout(end, LOAD_MS);
    browser.tabs.onUpdated.addListener(onUpdated);
    browser.tabs.update(tabId, { url }).catch(reject);
  });
  await ask('runCommand', {
    id: crypto.randomUUID(),
    tabId,
    action: { type: 'wait' },
    parsers: [],
    limits: { waitMs: 3000 },
  });
  return from;
}

/** Takes the tab to the first row's link, picks there, and brings it back. */
export function DetailPicking(props: ColumnPickingProps & { field: string; url: string }): VNode {
  const { tabId, definition, field, url, questions, onChange, onDone } = props;
  const ownTabId = useRef(tabId).current;
  const { value: visited, error } = useLoaded(async () => ({ from: await visit(tabId, url) }), []);
  const { locale, records, allowedHosts = [] } = definition;
  const [page, setPage] = useState<{ detail: FactpinDefinition; snapshot?: string }>({
    detail: { factpin: 1, locale, fields: records![0]!.follow?.fields ?? [] },
  });
  const trial = useTrial(page.detail.fields?.length ? textOf(page.detail) : undefined, page.snapshot);

  const onPicked: ColumnPickingProps['onChange'] = (detail, more) => {
    setPage({ detail, snapshot: more.snapshot });
    const { hostname } = new URL(url);
    const isKnown = hostname === URL.parse(visited?.from ?? url)?.hostname || allowedHosts.includes(hostname);
    const hosts = !isKnown && { allowedHosts: [...allowedHosts, hostname] };
    onChange(
      { ...withDetails(definition, field, detail.fields ?? []), ...hosts },
      { questions: more.questions },
    );
  };

  async function leave(): Promise<void> {
    // Chrome's Back skips a page that the user never touched, so the address is the surer way.
    if (visited?.from) await browser.tabs.update(ownTabId, { url: visited.from }).catch(() => undefined);
    onDone();
  }

  if (error)
    return (
      <div class="pane">
        <Failed title="The linked page could not be opened" error={error} onDismiss={onDone} />
      </div>
    );
  if (!visited) return <Waiting title="Opening the first link" />;
  return (
    <>
      <ColumnPicking
        tabId={tabId}
        definition={page.detail}
        questions={questions}
        pageLevel
        onChange={onPicked}
        onDone={() => void leave()}
      />
      {trial?.run && <Preview run={trial.run} />}
    </>
  );
}
