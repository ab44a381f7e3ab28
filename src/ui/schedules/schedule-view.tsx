import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import { nextTime, PERIODS, type Timetable } from '../../engine/history/timetable.ts';
import { sitePatternOf } from '../../protocol/site.ts';
import { definitions } from '../../store/definitions/definitions.ts';
import { listRuns } from '../../store/runs/runs.ts';
import type { Schedule } from '../../model/schedule.ts';
import { definitionKey, latestOf, pageOf } from '../../model/run-history.ts';
import { ask } from '../extension.ts';
import { Button } from '../kit/button.tsx';
import { Choices } from '../kit/choices.tsx';
import { EmptyState } from '../kit/empty-state.tsx';
import { useLoaded, useTask } from '../kit/hooks.ts';
import { Failed } from '../kit/notice.tsx';
import { moment, shortAddress } from '../kit/wording.ts';
import { navigate } from '../kit/navigation.ts';
import { Screen } from '../kit/screen.tsx';
import { WEEKDAYS } from './wording.ts';
import './schedules.css';

type Page = Pick<Schedule, 'definition' | 'url'>;

const keyOf = ({ definition, url }: Page): string => definitionKey(definition) + pageOf(url);

/** The web pages that a saved definition has read, the latest first. */
async function capturedPages(
  given: Page | undefined,
): Promise<(Page & { name: string; scrolls?: boolean })[]> {
  const [runs, library] = await Promise.all([listRuns(), definitions.list()]);
  const ofPages = runs.filter(({ ofFiles, join }) => !ofFiles && !join);
  const pages = new Map([...(given ? [given] : []), ...ofPages].map((page) => [keyOf(page), page]));
  return [...pages.values()].flatMap(({ definition: { engine, parser_id }, url }) => {
    const record = latestOf(library, { engine, parser_id });
    return record && /^https?:/.test(url)
      ? { definition: { engine, parser_id }, url, name: record.name, scrolls: record.scrolls }
      : [];
  });
}

function When({
  timetable,
  change,
}: {
  timetable: Timetable;
  change: (part: Partial<Timetable>) => void;
}): VNode {
  const { every, weekday, hour, minute } = timetable;
  const setTime = (time: string): unknown =>
    time && change({ hour: Number(time.slice(0, 2)), minute: Number(time.slice(3, 5)) });
  return (
    <div class="stack">
      <Choices
        label="How often"
        options={['Hourly', 'Daily', 'Weekly']}
        chosen={PERIODS.indexOf(every)}
        onChoose={(index) => change({ every: PERIODS[index] })}
      />
      <div class="line" hidden={every === 'hour'}>
        {every === 'week' && (
          <select
            class="grow"
            aria-label="Day"
            value={weekday}
            onChange={({ currentTarget }) => change({ weekday: Number(currentTarget.value) })}
          >
            {WEEKDAYS.map((day, index) => (
              <option value={index}>{day}</option>
            ))}
          </select>
        )}
        <input
          key="time"
          class="grow"
          type="time"
          aria-label="Time"
          required
          defaultValue={[hour, minute].map((part) => String(part).padStart(2, '0')).join(':')}
          onInput={({ currentTarget }) => setTime(currentTarget.value)}
        />
      </div>
    </div>
  );
}

/** Changes `schedule`, or makes a new one, for `page` unless the user picks another. */
export default function ScheduleView({
  schedule,
  page: given = schedule,
}: {
  schedule?: Schedule;
  page?: Page;
}): VNode {
  const { value: pages, error } = useLoaded(() => capturedPages(given), []);
  const [id] = useState(() => schedule?.id ?? crypto.randomUUID());
  const [chosen, choose] = useState(0);
  const [timetable, setTimetable] = useState<Timetable>(
    schedule?.timetable ?? { every: 'week', weekday: 1, hour: 9, minute: 0 },
  );
  const task = useTask();
  // If this page cannot be scheduled, do not silently choose another.
  const page = given && pages?.[0] && keyOf(pages[0]) !== keyOf(given) ? undefined : pages?.[chosen];

  async function save({ definition, url }: Page): Promise<void> {
    await browser.permissions.request({ origins: [sitePatternOf(url)] });
    await ask('saveSchedule', { id, definition, url, timetable });
    navigate('schedules');
  }

  return (
    <Screen title={schedule ? 'Edit the schedule' : 'New schedule'}>
      <Failed title="The history could not be read" error={error} />
      {pages && !page && (
        <EmptyState icon="capture" title="Capture a page first">
          A schedule repeats the capture of a web page with a definition from the library.
        </EmptyState>
      )}
      {page && (
        <div class="stack padded schedule-form">
          <label class="stack">
            <strong>Capture</strong>
            <select
              value={chosen}
              disabled={!!schedule}
              onChange={({ currentTarget }) => choose(Number(currentTarget.value))}
            >
              {pages!.map(({ name, url }, index) => (
                <option value={index}>
                  {pages!.some((other) => other.name === name && other.url !== url)
                    ? `${name} · ${url.replace(/^\w+:\/\//, '')}`
                    : name}
                </option>
              ))}
            </select>
            <span class="muted small clipped" title={page.url}>
              {shortAddress(page.url)}
            </span>
          </label>
          {page.scrolls && (
            <p class="muted small">
              This list needs scrolling, so each run opens a small window and closes it again.
            </p>
          )}
          <When timetable={timetable} change={(part) => setTimetable({ ...timetable, ...part })} />
          <p role="status">Next run: {moment(new Date(nextTime(timetable, Date.now())).toISOString())}</p>
          <Button kind="primary" busy={task.busy} onClick={() => task.start(() => save(page))}>
            Save the schedule
          </Button>
          <Failed title="The schedule was not saved" error={task.error} />
          <p class="muted small">
            Factpin opens the page in a tab behind the others and closes it after, so Chrome will ask you to
            allow {new URL(page.url).hostname}. A run that is missed while the browser is closed is made when
            it opens.
          </p>
        </div>
      )}
    </Screen>
  );
}
