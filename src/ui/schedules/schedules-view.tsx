import type { VNode } from 'preact';
import { readSchedules } from '../../store/schedules.ts';
import { useStored } from '../extension.ts';
import { Button } from '../kit/button.tsx';
import { EmptyState } from '../kit/empty-state.tsx';
import { Failed } from '../kit/notice.tsx';
import { counted } from '../kit/wording.ts';
import { navigate } from '../kit/navigation.ts';
import { ScheduleItem } from './schedule-item.tsx';

export default function SchedulesView(): VNode {
  const { value: schedules, error } = useStored('schedules', readSchedules);
  if (!schedules) return <Failed title="The schedules could not be read" error={error} />;
  const add = (): void => navigate('schedule', {});
  if (!schedules.length)
    return (
      <EmptyState
        icon="clock"
        title="No schedules yet"
        actions={
          <Button kind="primary" onClick={add}>
            New schedule
          </Button>
        }
      >
        While the browser is open, Factpin can capture a page every hour, day or week, and tell you when
        something has changed.
      </EmptyState>
    );
  return (
    <>
      <div class="line padded">
        <h2 class="grow">{counted(schedules.length, 'schedule')}</h2>
        <Button small onClick={add}>
          New schedule
        </Button>
      </div>
      <ul aria-label="Schedules">
        {schedules.map((schedule) => (
          <ScheduleItem key={schedule.id} schedule={schedule} />
        ))}
      </ul>
    </>
  );
}
