// A definition for one page can read all of that page and still have only a part of the list.
import type { VNode } from 'preact';
import type { FactpinDefinition } from '../../engine/formats/factpin/schema.ts';
import type { Offers } from '../../engine/infer/paging/completeness-hints.ts';
import { definitions } from '../../store/definitions/definitions.ts';
import { isSaved } from '../../model/versions.ts';
import { readBatchInfo } from '../../store/runs/runs.ts';
import { type RunHeader } from '../../model/run-header.ts';
import { latestOf, pageOf } from '../../model/run-history.ts';
import { allowList, captureDraftList } from '../kit/start-crawl.ts';
import { ask } from '../extension.ts';
import { Button } from '../kit/button.tsx';
import { useLoaded, useTask } from '../kit/hooks.ts';
import { Failed } from '../kit/notice.tsx';
import { useActiveTab, type ReadableTab } from '../kit/active-tab.ts';
import { navigate, trail } from '../kit/navigation.ts';
import { mayBePart, rowCount } from './stored-run.ts';

export interface Rest {
  /** The rows that were read, and those that the site counts. */
  share?: [read: number, counted: number];
  /** What a definition needs to read the other pages. */
  way?: Pick<Offers, 'paging' | 'expectedCount'>;
}

async function findRest(run: RunHeader): Promise<Rest | null> {
  const [record, batch] = await Promise.all([definitions.get(run.definition), readBatchInfo(run.id, 0)]);
  if (!record || !batch) return null;
  const { paging, expectedCount, count } = await ask('findOffers', {
    text: record.text,
    snapshot: batch.sourceVersion,
  });
  const way = paging && { paging, ...(expectedCount && { expectedCount }) };
  const isOnePage = run.batchCount === 1;
  if (!count) return way && isOnePage ? { way } : null;
  const [read, counted] = [isOnePage ? count.shown : rowCount(run), Number(count.printed.replace(/\D/g, ''))];
  return read < counted ? { share: [read, counted], way } : null;
}

/** What the run's first page says of rows that the run lacks: null for nothing, and undefined until that is known. */
export function useRest(run: RunHeader, recording: boolean): Rest | null | undefined {
  const { id, batchCount, definition } = run;
  const isKnown = recording || !mayBePart(run) || definition.engine !== 'factpin';
  const { value, error } = useLoaded(
    async () => (isKnown ? undefined : findRest(run)),
    [id, batchCount, isKnown],
  );
  // The saved page may have been removed to free the disk.
  return isKnown || error ? null : value;
}

/** A saved definition gets a new version, so that next week's capture is whole too. */
async function readEveryPage(run: RunHeader, way: Rest['way'], tab: ReadableTab): Promise<void> {
  await allowList(tab.url);
  const record =
    latestOf(await definitions.list(), run.definition) ?? (await definitions.get(run.definition))!;
  const whole = { ...way, ...(JSON.parse(record.text) as FactpinDefinition) };
  if (!isSaved(record) || record.status !== 'active') return captureDraftList(whole, tab);
  const { name, ref: earlier } = record;
  const { ref } = await ask('saveDefinition', {
    text: JSON.stringify(whole),
    name,
    successorOf: earlier.parser_id,
  });
  await ask('startCrawl', { runId: crypto.randomUUID(), definition: ref, tabId: tab.id });
  if (trail.value.length > 1) navigate('page');
}

export function RestOfList({ run, rest: { way } }: { run: RunHeader; rest: Rest }): VNode {
  const task = useTask();
  const active = useActiveTab().value;
  const tab = active && 'url' in active && pageOf(active.url) === pageOf(run.url) ? active : undefined;
  return (
    <div class="problems small" data-tone="warn">
      <p class="line">
        <span class="grow">
          {way ? 'The list has more pages.' : 'The page counts more rows than were read.'}
          {way && !tab && ' Open it beside the panel to read them all.'}
        </span>
        {way && tab && (
          <Button small busy={task.busy} onClick={() => task.start(() => readEveryPage(run, way, tab))}>
            Read every page
          </Button>
        )}
      </p>
      <Failed title="The other pages were not read" error={task.error} onDismiss={task.dismiss} />
    </div>
  );
}
