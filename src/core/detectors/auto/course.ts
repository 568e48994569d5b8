import { KEPT, summarise, type Memory } from './memory';

/**
 * Where the errors begin to leave a line, given where a step in them would begin. A turn of the trend makes them grow
 * steadily, and a step fitted to that starts late.
 */
export function startOfTurn({ inputs, count, centre }: Memory, stepStart: number): number {
  let [sum, moment, best, start] = [0, 0, 0, stepStart];
  const earliest = Math.max(1, count - KEPT, count - 3 * (count - stepStart));
  for (let first = count - 1; first >= earliest; first--) {
    const age = count - first;
    sum += inputs[first % KEPT] - centre;
    moment += sum;
    const asTurn = (6 * moment * moment) / (age * (age + 1) * (2 * age + 1));
    const explained = first === stepStart ? Math.max(asTurn, (sum * sum) / age) : asTurn;
    if (explained > best) [best, start] = [explained, first];
  }
  return start;
}

/** The mean that the values from `start` on would have had, if the series had kept its course. */
export function levelOnCourse(memory: Memory, start: number): number {
  const { values, count } = memory;
  const first = Math.max(0, count - KEPT);
  const span = Math.max(1, Math.min(count - start, (start - first) >> 1));
  const earliest = summarise(memory, values, first, first + span).mean;
  const latest = summarise(memory, values, start - span, start).mean;
  const slope = (latest - earliest) / Math.max(1, start - span - first);
  return latest + (slope * (span + count - start)) / 2;
}
