import { BEST, FALLBACK } from '../bandit/bandit';
import type { Experiment } from '../engine/experiment';
import { totalSpan, type AlarmScore } from './alarm-score';
import type { Scorecard } from './scorecard';

/** One number that a replicate yields; NaN where it has none. */
export interface OutcomeField {
  /** Where its estimate goes in a variant's result; `basis` holds what only serves to work others out. */
  place: ['summary' | 'armShare' | 'basis', string] | ['detectors' | 'guardrails' | 'chance', string, string];
  read(card: Scorecard): number;
}

/** The name by which `expect`, tables and exports know it. */
export function pathOf({ place }: Pick<OutcomeField, 'place'>): string {
  if (place[0] === 'chance') return `detectors.${place[1]}.chance.${place[2]}`;
  return place[0] === 'summary' ? place[1] : place.join('.');
}

export function outcomeFields(experiment: Experiment): OutcomeField[] {
  const { layout, environment, detectors, guardrails } = experiment;
  const guardNames = Object.keys(guardrails);
  // In a simulated bandit, series by arm only serve detectors.
  const metrics = layout.metrics.flatMap(({ name, series }, column): OutcomeField[] =>
    environment && series !== undefined ? [] : [{ place: ['summary', name], read: (card) => card.meanOf(column) }],
  );
  return [
    ...metrics.slice(0, 1),
    ...(environment ? banditFields(experiment) : []),
    ...metrics.slice(1),
    ...Object.keys(detectors).flatMap(detectorFields),
    ...guardNames.flatMap((name, index): OutcomeField[] => [
      {
        place: ['guardrails', name, 'value'],
        read: (card) => card.meanOf(card.totals.length - guardNames.length + index),
      },
      {
        place: ['guardrails', name, 'active'],
        read: ({ simulation }) => simulation.monitor.guards[index].state.active / simulation.step,
      },
    ]),
    {
      place: ['basis', 'quietSteps'],
      read: ({ simulation: { truthKnown, changes, step } }) => (truthKnown ? (changes[0]?.step ?? step) : NaN),
    },
    { place: ['basis', 'changes'], read: ({ simulation }) => simulation.changes.length },
    { place: ['basis', 'timeLeft'], read: ({ simulation: { changes } }) => totalSpan(changes) / changes.length },
  ];
}

function banditFields({ layout }: Experiment): OutcomeField[] {
  const fallback = layout.metrics.length + FALLBACK;
  const summary: Record<string, OutcomeField['read']> = {
    bestReward: (card) => card.meanOf(layout.metrics.length + BEST),
    regret: (card) => card.regret,
    regretAfterChange: (card) => card.regret - card.regretBeforeChange,
    guardrailRegret: ({ simulation }) => simulation.bandit!.state.guardrailRegret,
    fallbacks: ({ simulation }) => simulation.responder!.state.fallbacks,
    fallbackShare: (card) => card.meanOf(fallback),
    fallbackReward: ({ simulation, totals }) => simulation.bandit!.state.fallbackReward / totals[fallback],
    recovery: ({ recovery }) => recovery.meanSteps,
    unrecovered: ({ recovery }) => recovery.unrecovered,
  };
  return [
    ...Object.entries(summary).map(([name, read]): OutcomeField => ({ place: ['summary', name], read })),
    ...layout.arms.map((name, arm): OutcomeField => ({
      place: ['armShare', name],
      read: ({ simulation: { bandit } }) => bandit!.state.served[arm] / bandit!.state.impressions,
    })),
  ];
}

function detectorFields(name: string): OutcomeField[] {
  const timing = ['delay', 'missed', 'chargedDelay'] as const;
  const field = (key: string, read: (score: AlarmScore) => number, needsTruth = true): OutcomeField => ({
    place: ['detectors', name, key],
    read: ({ scores, simulation }) => (needsTruth && !simulation.truthKnown ? NaN : read(scores.get(name)!)),
  });
  return [
    field('alarms', (score) => score.alarms, false),
    field('falseAlarms', (score) => score.falseAlarms),
    ...timing.map((key) => field(key, (score) => score[key])),
    field('falseAlarmShare', (score) => Number(score.falseAlarms > 0)),
    ...timing.map((key): OutcomeField => ({
      place: ['chance', name, key],
      read: ({ chance }) => chance?.get(name)![key] ?? NaN,
    })),
  ];
}
