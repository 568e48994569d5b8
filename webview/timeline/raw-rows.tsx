import type { VNode } from 'preact';
import { formatNumber } from '../../src/results/format';
import type { Trace } from '../../src/results/series';
import { useCapped } from '../controls/capped';
import { Table } from '../controls/parts';
import { utc } from '../words';
import { describeFetch, useFetched, type TraceSource } from './fetching';
import type { TraceEvent } from './marks';

interface Props {
  event: TraceEvent;
  trace: Trace;
  bounds: { from: number; to: number };
  source?: TraceSource;
}

type Column = Trace['series'][number];

const ROWS_EACH_SIDE = 10;
const COLUMNS_AT_FIRST = 12;

/** The exact steps around an event. */
export function RawRows({ event, trace, bounds, source }: Props): VNode {
  const from = Math.max(bounds.from, event.step - ROWS_EACH_SIDE);
  const to = Math.min(bounds.to, event.step + ROWS_EACH_SIDE + 1);
  const inHand = trace.bucketSteps === 1 && trace.from <= from && trace.to >= to;
  const { variant, replicate } = trace;
  const fetched = useFetched(source, () => (inHand ? undefined : { variant, replicate, from, to }));
  const exact = inHand ? trace : fetched.trace;
  if (!exact) return <p class="note">{describeFetch(fetched)}</p>;
  return <RowTable event={event} exact={exact} from={Math.max(from, exact.from)} to={Math.min(to, exact.to)} />;
}

function RowTable({ event, exact, from, to }: { event: TraceEvent; exact: Trace; from: number; to: number }): VNode {
  const arms = exact.series.filter(({ role }) => role === 'arm');
  const measured = exact.series.filter(({ role }) => role === 'metric' || role === 'evidence' || role === 'guardrail');
  const [columns, more] = useCapped(
    measured.toSorted((a, b) => Number(concerns(event, b)) - Number(concerns(event, a))),
    COLUMNS_AT_FIRST,
  );
  const mostServed = (i: number): string => arms.reduce((best, arm) => (arm.mean[i] > best.mean[i] ? arm : best)).name;
  return (
    <>
      <Table label="Raw rows around the event" class="rows">
        <thead>
          <tr>
            <th>{exact.time ? 'Row' : 'Step'}</th>
            {exact.time && <th class="text">Time (UTC)</th>}
            {arms.length > 0 && <th class="text">Arm</th>}
            {columns.map(({ name, role }) => (
              <th>{role === 'metric' ? name : `${name} ${role}`}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {Array.from({ length: to - from }, (_, offset) => from + offset - exact.from).map((i) => (
            <tr aria-current={exact.from + i === event.step}>
              <td>{formatNumber(exact.from + i)}</td>
              {exact.time && <td class="text">{utc(exact.time[i])}</td>}
              {arms.length > 0 && <td class="text">{mostServed(i)}</td>}
              {columns.map(({ mean }) => (
                <td>{cell(mean[i])}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </Table>
      {more}
    </>
  );
}

function concerns(event: TraceEvent, { name, role }: Column): boolean {
  if (role === 'evidence') return 'detector' in event && event.detector === name;
  if (role === 'guardrail') return 'guardrail' in event && event.guardrail === name;
  return 'metric' in event && event.metric === name;
}

/** Close to the value as it was written, without a double's last digits. */
function cell(value: number): string {
  if (Number.isNaN(value)) return '–';
  return String(Number(Math.abs(value) >= 100 ? value.toFixed(3) : value.toPrecision(6)));
}
