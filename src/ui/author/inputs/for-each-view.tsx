// "For each": gives a definition its inputs, and reads them all into one run. Saving is offered under that run's rows.
import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { FactpinDefinition } from '../../../engine/formats/factpin/schema.ts';
import { columnOf } from '../../../engine/run/for-each.ts';
import { ask } from '../../extension.ts';
import { useActiveTab, type ReadableTab } from '../../kit/active-tab.ts';
import { Button } from '../../kit/button.tsx';
import { useLoaded, useTask } from '../../kit/hooks.ts';
import { ListItem } from '../../kit/list-item.tsx';
import { trail } from '../../kit/navigation.ts';
import { Failed } from '../../kit/notice.tsx';
import { Screen } from '../../kit/screen.tsx';
import { allowList, captureDraftList, hostsOf } from '../../kit/start-crawl.ts';
import { counted, listed } from '../../kit/wording.ts';
import { NoAccess } from '../../tab/idle-views.tsx';
import { pagedDefinition } from '../../../model/paged-definition.ts';
import { offersOn } from '../../verdict/offers.ts';
import { ControlPicking } from '../pick/control-picking.tsx';
import { asksAboutButton, countOf, useInputFacts, type Facts } from './facts.ts';
import { AddLevel, Levels, waysToAdd } from './levels.tsx';
import '../author.css';

/** Why the run cannot start yet, if it cannot. */
function hindrance({ forEach: levels = [] }: FactpinDefinition, facts: Facts): string | undefined {
  const empty = levels.find((level) => countOf(level, facts) === 0);
  if (empty)
    return `Give at least one ${empty.type === 'term' ? 'search term' : columnOf(empty).toLowerCase()}.`;
  if (levels.some((level) => 'selector' in level && !facts.of(level))) return 'Looking at the page…';
  return levels.some((level) => asksAboutButton(level, facts)) ? 'Answer the question first.' : undefined;
}

function extentOf({ forEach: levels = [] }: FactpinDefinition, facts: Facts): string {
  const counts = levels.map((level) => countOf(level, facts));
  if (counts.includes(undefined)) return 'All go into one table.';
  // Another account may have other years.
  const lists = counted(
    counts.reduce((product: number, count) => product * count!, 1),
    'list',
  );
  return `${levels.length > 1 ? 'About ' : ''}${lists}, into one table.`;
}

/** It is a definition of its own, beside the one that it was made from. */
function named({ id: _id, version: _version, ...definition }: FactpinDefinition): FactpinDefinition {
  const columns = definition.forEach!.map((level) => columnOf(level).toLowerCase());
  return {
    ...definition,
    name: `${(definition.name ?? 'Rows').replace(/, for each .*/, '')}, for each ${listed(columns)}`,
  };
}

function Inputs({ start, tab }: { start: FactpinDefinition; tab: ReadableTab }): VNode {
  const [definition, onChange] = useState(start);
  const [isPicking, setPicking] = useState(false);
  // A run that was started here takes the tab through other pages, and must have it to itself.
  const isInView = trail.use().at(-1)!.view === 'forEach';
  const shownUrl = useRef(tab.url);
  if (isInView) shownUrl.current = tab.url;
  // The user may have opened a menu or a form in the page in order to pick it.
  const page = useLoaded(() => ask('takeSnapshot', { tabId: tab.id }), [tab.id, shownUrl.current, isPicking]);
  const snapshot = page.value?.snapshot;
  const facts = useInputFacts(definition, snapshot);
  const starting = useTask();
  const common = { definition, facts, onChange };
  const pick = (): void => setPicking(true);

  async function read(): Promise<void> {
    await allowList(tab.url, hostsOf(definition));
    await captureDraftList(await pagedDefinition(named(definition), { issues: [] }, offersOn(snapshot)), tab);
  }

  if (isPicking)
    return (
      <ControlPicking
        tabId={tab.id}
        purpose="each"
        definition={definition}
        onChange={onChange}
        onDone={() => setPicking(false)}
      />
    );
  if (!definition.forEach)
    return (
      <>
        <p class="muted padded">Read the list once for each of these, into one table.</p>
        <ul aria-label="Kinds of input">
          {waysToAdd(common, pick).map((way) => (
            <ListItem key={way.label} title={way.label} detail={way.hint} onOpen={() => way.choose()} />
          ))}
        </ul>
      </>
    );
  const hindered = hindrance(definition, facts);
  return (
    <>
      <div class="pane stack inputs-pane">
        <Levels {...common} />
        <div class="line">
          <AddLevel small {...common} onPick={pick} />
        </div>
        <Failed title="This page could not be read" error={page.error} />
        <Failed title="Nothing was read" error={starting.error} onDismiss={starting.dismiss} />
      </div>
      <div class="line foot">
        <p class="muted small grow" role="status">
          {hindered ?? extentOf(definition, facts)}
        </p>
        <Button
          kind="primary"
          disabled={!!hindered}
          busy={starting.busy}
          onClick={() => starting.start(read)}
        >
          Read them all
        </Button>
      </div>
    </>
  );
}

export default function ForEachView({ definition }: { definition: FactpinDefinition }): VNode {
  const active = useActiveTab().value;
  // The user may go to another tab to copy their list, and must find this as they left it.
  const [own, setOwn] = useState<ReadableTab>();
  const isOwn = active && 'url' in active && active.id === (own?.id ?? active.id);
  if (isOwn && active !== own) setOwn(active);
  return (
    <Screen title="For each" detail={definition.name}>
      {own ? (
        <Inputs start={definition} tab={own} />
      ) : (
        active && !('url' in active) && <NoAccess tab={active} />
      )}
    </Screen>
  );
}
