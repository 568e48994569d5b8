import { DAY_MS } from '../../duration';
import type { History } from '../detector';
import { fitSeason } from './harmonics';
import { likelyPeriods } from './periods';
import { SeasonCurve, type Season } from './season-curve';

const MOST_SEARCHES = 3;
const MOST_TICKS = 400_000;

/** The additive seasons of a series: daily and weekly if its steps have a duration, and any others that it shows. */
export function findSeasons(history: History): Season[] {
  const rest = onClock(history);
  const seasons = takeSeasons(rest, calendarPeriods(history));
  for (let search = 0; search < MOST_SEARCHES; search++) {
    const found = takeLikeliest(rest, seasons);
    if (!found) break;
    // With no clock to say so, this may be a day, and then a week needs no more proof than usual.
    seasons.push(found, ...takeSeasons(rest, history.stepMs || search > 0 ? [] : [7 * found.period]));
  }
  return seasons;
}

/** The seasons of a series at the calendar's periods and at `others`, with no search. */
export function expectedSeasons(history: History, others: readonly Season[]): Season[] {
  const periods = new Set([...calendarPeriods(history), ...others.map(({ period }) => period)]);
  return takeSeasons(onClock(history), [...periods]);
}

/** Where in its seasons the value at an index falls: its step, had no row been absent. */
export function tickOf({ firstStep, slips }: History, index: number): number {
  return firstStep + index + (slips?.[index] || 0);
}

/** A copy with a place for every tick, so that absent rows do not shift the later ones out of phase. */
function onClock(history: History): History {
  const { values, weights, slips, stepMs } = history;
  if (!slips?.some(Boolean)) return { ...history, values: values.slice() };
  const last = Math.round(tickOf(history, values.length - 1));
  const firstStep = Math.min(last, Math.max(Math.round(tickOf(history, 0)), last - MOST_TICKS));
  const grid = new Float64Array(last - firstStep + 1).fill(NaN);
  const gridWeights = weights && new Float64Array(grid.length);
  for (let i = 0; i < values.length; i++) {
    const at = Math.round(tickOf(history, i)) - firstStep;
    if (at < 0 || Number.isNaN(values[i])) continue;
    grid[at] = values[i];
    if (gridWeights) gridWeights[at] = weights[i];
  }
  return { values: grid, weights: gridWeights, firstStep, stepMs };
}

/** Subtracts seasons from a series, in place. */
function removeSeasons({ values, firstStep }: History, seasons: readonly Season[]): void {
  if (seasons.length === 0) return;
  const curve = new SeasonCurve(seasons);
  for (let i = 0; i < values.length; i++) values[i] -= curve.at(firstStep + i);
}

export function calendarPeriods({ stepMs }: History): number[] {
  return stepMs ? [DAY_MS / stepMs, (7 * DAY_MS) / stepMs] : [];
}

function takeLikeliest(rest: History, known: readonly Season[]): Season | undefined {
  for (const period of likelyPeriods(rest.values)) {
    const [found] = known.some((season) => season.period === period) ? [] : takeSeasons(rest, [period], false);
    if (found) return found;
  }
  return undefined;
}

/** Fits each period in turn, and subtracts from `rest` what it finds. */
function takeSeasons(rest: History, periods: number[], areExpected = true): Season[] {
  return periods.flatMap((period) => {
    const season = fitSeason(rest, period, areExpected);
    if (season) removeSeasons(rest, [season]);
    return season ?? [];
  });
}
