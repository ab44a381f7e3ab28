// The one click that takes a run of a part of a list to the whole list.
import type { VNode } from 'preact';
import type { FactpinDefinition } from '../../engine/formats/factpin/schema.ts';
import type { Issue } from '../../engine/run/run.ts';
import type { RunHeader } from '../../model/run-header.ts';
import { latestOf } from '../../model/run-history.ts';
import { isSaved } from '../../model/versions.ts';
import { definitions } from '../../store/definitions/definitions.ts';
import { ask } from '../extension.ts';
import { type ReadableTab, useTabAt } from '../kit/active-tab.ts';
import { Button } from '../kit/button.tsx';
import { useTask } from '../kit/hooks.ts';
import { navigate, trail } from '../kit/navigation.ts';
import { Failed } from '../kit/notice.tsx';
import { allowList, captureDraftList } from '../kit/start-crawl.ts';
import { pagedDefinition } from '../../model/paged-definition.ts';
import { offersOn } from './offers.ts';
import { readBatchInfo } from '../../store/runs/runs.ts';
import { isAboutUnreadPages } from './wording.ts';

/** The issues that "Read every page" clears. A crawl with paging has tried already, and the other formats have no such paging. */
export function unreadPagesOf({ crawl, ofFiles, definition, verdict }: RunHeader): Issue[] {
  if (ofFiles || definition.engine !== 'factpin') return [];
  return verdict.issues.filter((issue) => (crawl ? issue.lacksPaging : isAboutUnreadPages(issue)));
}

/** A saved definition gets a new version, so that next week's capture is whole too. */
async function readEveryPage(run: RunHeader, tab: ReadableTab): Promise<unknown> {
  await allowList(tab.url);
  const record =
    latestOf(await definitions.list(), run.definition) ?? (await definitions.get(run.definition))!;
  const snapshot = (await readBatchInfo(run.id, 0))?.sourceVersion;
  const whole = await pagedDefinition(
    JSON.parse(record.text) as FactpinDefinition,
    run.verdict,
    offersOn(snapshot),
  );
  if (!isSaved(record) || record.status !== 'active') return captureDraftList(whole, tab);
  const { name, ref: earlier } = record;
  const { ref } = await ask('saveDefinition', {
    text: JSON.stringify(whole),
    name,
    successorOf: earlier.parser_id,
  });
  await ask('startCrawl', { runId: crypto.randomUUID(), definition: ref, tabId: tab.id });
  return trail.value.length > 1 && navigate('page');
}

export function RestOfList({ run }: { run: RunHeader }): VNode | null {
  const task = useTask();
  const tab = useTabAt(run.url);
  const unread = unreadPagesOf(run);
  if (!unread.length) return null;
  return (
    <div class="problems small" data-tone="bad">
      <p class="line">
        <span class="grow">
          {unread.every(({ code }) => code === 'unread_details')
            ? 'The pages that the rows link to were not read.'
            : 'The list has more rows than this page shows.'}
          {!tab && ' Open it beside the panel to read them all.'}
        </span>
        {tab && (
          <Button small busy={task.busy} onClick={() => task.start(() => readEveryPage(run, tab))}>
            Read every page
          </Button>
        )}
      </p>
      <Failed title="The other pages were not read" error={task.error} onDismiss={task.dismiss} />
    </div>
  );
}
