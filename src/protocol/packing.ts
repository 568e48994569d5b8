import type { Axis, RunView } from '../results/series';
import type { HostMessage } from './messages';
import type { PanelState } from './state';

type Move = (array: Float64Array) => Float64Array;

/**
 * The same message with all its arrays in one buffer. VS Code sends each buffer of a message as an argument of a remote
 * call, and counts those in one byte: past about 250, arrays arrive empty and no error is raised.
 */
export function packed(message: HostMessage): HostMessage {
  let length = 0;
  movedMessage(message, (array) => {
    length += array.length;
    return array;
  });
  const all = new Float64Array(length);
  let end = 0;
  return movedMessage(message, (array) => {
    all.set(array, end);
    return all.subarray(end, (end += array.length));
  });
}

function movedMessage(message: HostMessage, move: Move): HostMessage {
  if (message.type === 'trace') return { ...message, trace: movedSeries(message.trace, move) };
  return message.type === 'state' ? { ...message, state: movedState(message.state, move) } : message;
}

function movedState(state: PanelState, move: Move): PanelState {
  const moved = (view: RunView): RunView => ({
    result: view.result,
    curves: view.curves.map((curves) => curves && movedSeries(curves, move)),
    traces: view.traces.map((trace) => trace && movedSeries(trace, move)),
  });
  if (state.status === 'compare') {
    const { before, after } = state;
    return { ...state, before: { ...before, view: moved(before.view) }, after: { ...after, view: moved(after.view) } };
  }
  if (state.status === 'live') {
    const { trace } = state.live;
    return { ...state, live: { ...state.live, trace: trace && movedSeries(trace, move) } };
  }
  return 'view' in state && state.view ? { ...state, view: moved(state.view) } : state;
}

function movedSeries<Chart extends Axis & { series: object[] }>(chart: Chart, move: Move): Chart {
  return { ...movedFields(chart, move), series: chart.series.map((column) => movedFields(column, move)) };
}

function movedFields<Holder extends object>(holder: Holder, move: Move): Holder {
  const copy = { ...holder };
  for (const key in copy) {
    const value = copy[key];
    if (value instanceof Float64Array) copy[key] = move(value) as typeof value;
  }
  return copy;
}
