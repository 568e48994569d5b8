import { estimate, excludesZero, pairedDifference, shareEstimate } from './estimate';
import type { Comparison, OperatingPoint } from './result';
import type { Outcomes } from './summarise';

/** Detectors are compared at these multiples of the budget. */
export const RUNGS = [0.1, 0.3, 1, 3, 10];

/** The name of a detector's copy at one rung. */
export function rungName(detector: string, rung: number): string {
  return `${detector}@${rung}`;
}

type Scores = Record<'chargedDelay' | 'missed' | 'falseAlarms', Float64Array>;

/** `outcomes` are of a run that has a copy of each detector at each rung that it can use. */
export function compare(
  detectors: readonly string[],
  budget: number,
  outcomes: Outcomes,
  boundAt: (budget: number) => number | undefined,
): Comparison {
  const [left, quiet] = [outcomes['basis.timeLeft'], outcomes['basis.quietSteps']];
  // The expected scores of an alarm that rings every so many steps, from a random start, whatever the data.
  const blind = (every: number): Scores => ({
    chargedDelay: left.map((steps) => (steps >= every ? (every + 1) / 2 : steps - (steps * (steps - 1)) / (2 * every))),
    missed: left.map((steps) => Math.max(0, 1 - steps / every)),
    falseAlarms: quiet.map((steps) => steps / every),
  });
  const entrants = [
    ...detectors.map((name) => ({
      name,
      baseline: false,
      rungs: RUNGS.filter((rung) => `detectors.${rungName(name, rung)}.missed` in outcomes),
      at(rung: number): Scores {
        const of = (key: string): Float64Array => outcomes[`detectors.${rungName(name, rung)}.${key}`];
        return { chargedDelay: of('chargedDelay'), missed: of('missed'), falseAlarms: of('falseAlarms') };
      },
    })),
    { name: 'periodic alarm', baseline: true, rungs: RUNGS, at: (rung: number) => blind(rung * budget) },
    { name: 'never alarm', baseline: true, rungs: RUNGS, at: () => blind(Infinity) },
  ];
  const pointOf = ({ at }: (typeof entrants)[number], rung: number): OperatingPoint => {
    const { chargedDelay, missed, falseAlarms } = at(rung);
    return {
      falseAlarmEvery: rung * budget,
      chargedDelay: estimate(chargedDelay),
      missed: shareEstimate(missed),
      falseAlarms: estimate(falseAlarms),
    };
  };

  const ordered = entrants
    .map((entrant) => ({ ...entrant, point: pointOf(entrant, 1), delays: entrant.at(1).chargedDelay }))
    .sort((a, b) => a.point.chargedDelay.mean! - b.point.chargedDelay.mean!);
  let leader = 0;
  const ranking = ordered.map(({ name, baseline, point, delays }, index) => {
    const behind = pairedDifference(delays, ordered[leader].delays);
    if (behind.n === 1 ? behind.mean! > 0 : excludesZero(behind)) leader = index;
    return { name, rank: leader + 1, baseline, ...point };
  });
  return {
    falseAlarmEvery: budget,
    ranking,
    curves: Object.fromEntries(
      entrants.map((entrant) => [entrant.name, entrant.rungs.map((rung) => pointOf(entrant, rung))]),
    ),
    bound: RUNGS.flatMap((rung) => {
      const delay = boundAt(rung * budget);
      return delay === undefined ? [] : [{ falseAlarmEvery: rung * budget, delay }];
    }),
  };
}
