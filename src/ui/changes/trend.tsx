import type { VNode } from 'preact';
import type { Followed } from '../../engine/history/trend.ts';
import type { TrendPoint } from '../../protocol/history.ts';
import { ask } from '../extension.ts';
import { titleOf } from '../kit/time-wording.ts';
import { useLoaded } from '../kit/hooks.ts';
import { Failed } from '../kit/notice.tsx';
import { counted, moment } from '../kit/wording.ts';

const [WIDTH, HEIGHT, MARGIN] = [260, 72, 6];

const inWords = ({ value, currency }: TrendPoint): string =>
  value === undefined ? 'No value' : `${value} ${currency ?? ''}`.trim();

/** `drawn` are those of `points` that have a place on the one scale. The line breaks at the others. */
function Chart({
  field,
  points,
  drawn,
}: {
  field: string;
  points: TrendPoint[];
  drawn: TrendPoint[];
}): VNode {
  const byValue = drawn.toSorted((a, b) => Number(a.value) - Number(b.value));
  const [lowest, highest, first, last] = [byValue[0]!, byValue.at(-1)!, points[0]!, points.at(-1)!];
  const share = (value: number, from: number, to: number): number =>
    from === to ? 0.5 : (value - from) / (to - from);
  const timeOf = ({ startedAt }: TrendPoint): number => Date.parse(startedAt);
  const x = (point: TrendPoint): number =>
    MARGIN + (WIDTH - 2 * MARGIN) * share(timeOf(point), timeOf(first), timeOf(last));
  const y = (point: TrendPoint): number =>
    MARGIN + (HEIGHT - 2 * MARGIN) * share(Number(point.value), Number(highest.value), Number(lowest.value));
  const path = drawn.map(
    (point, index) =>
      `${index && points[points.indexOf(point) - 1] === drawn[index - 1] ? 'L' : 'M'}${x(point)} ${y(point)}`,
  );
  const label = `${field} went from ${inWords(drawn[0]!)} to ${inWords(drawn.at(-1)!)}. The lowest was ${inWords(lowest)}, the highest ${inWords(highest)}.`;
  return (
    <div class="chart muted small">
      <div class="scale" aria-hidden>
        <span>{highest.value}</span>
        {lowest !== highest && lowest.value !== highest.value && <span>{lowest.value}</span>}
      </div>
      <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label={label}>
        <path class="grid" d={`M0 ${MARGIN}H${WIDTH}M0 ${HEIGHT - MARGIN}H${WIDTH}`} />
        <path d={path.join('')} />
        {drawn.map((point) => (
          <circle cx={x(point)} cy={y(point)} r={drawn.length > 20 ? 2 : 3.5}>
            <title>{`${inWords(point)}, ${moment(point.startedAt)}`}</title>
          </circle>
        ))}
      </svg>
      <div class="dates" aria-hidden>
        <span>{titleOf(first.startedAt)}</span>
        <span>{titleOf(last.startedAt)}</span>
      </div>
    </div>
  );
}

interface Props {
  runId: string;
  followed: Followed;
  /** Shown where there is nothing to draw. */
  children?: VNode;
}

/** A number's trend over the runs, once two of them have it. */
export function Trend({ runId, followed, children }: Props): VNode | undefined {
  const { value: points, error } = useLoaded(() => ask('followField', { runId, ...followed }), [runId]);
  if (!points) return <Failed title="The earlier values could not be read" error={error} />;
  const valued = points.filter(({ value }) => value !== undefined);
  const drawn = valued.filter(({ currency }) => currency === valued.at(-1)!.currency);
  if (drawn.length < 2) return children;
  return (
    <section class="stack trend" aria-label="Over time">
      <h3>
        {followed.field} over {counted(points.length, 'run')}
      </h3>
      <Chart field={followed.field} points={points} drawn={drawn} />
      <details class="small">
        <summary>Show the values</summary>
        <table>
          {points.toReversed().map((point) => (
            <tr>
              <th scope="row">{titleOf(point.startedAt)}</th>
              <td>{inWords(point)}</td>
            </tr>
          ))}
        </table>
      </details>
    </section>
  );
}
