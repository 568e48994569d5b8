import { stringify } from 'yaml';
import { DAY_MS, writeDuration } from '../core/duration';
import type { FittedTraffic } from './seasons';

export interface FittedArm {
  name: string;
  cvr: number;
  ctr?: number;
  price?: number;
  margin?: number;
  impressions: number;
  purchases: number;
}

export interface Fitted {
  file: string;
  rows: number;
  /** The column taken for purchases. */
  counted: string;
  arms: FittedArm[];
  /** Absent for data with no times. */
  timed?: FittedTraffic & { stepMs: number; lagSteps: number };
}

/** With more arms than this, each has too little traffic to be watched alone. */
const ARMS_WATCHED = 8;

const figure = (value: number): number => Number(value.toPrecision(3));
/** Names come from the data, and stay text whatever they hold. */
const scalar = (text: string): string =>
  /^[A-Za-z][\w-]*$/.test(text) ? stringify(text).trim() : JSON.stringify(text);

function armLine({ name, impressions, purchases, ...rates }: FittedArm): string {
  const pairs = Object.entries(rates).flatMap(([key, value]) =>
    value === undefined ? [] : [`${key}: ${figure(value)}`],
  );
  return `    ${scalar(name === '__proto__' ? 'proto' : name)}: { ${pairs.join(', ')} } # ${Math.round(purchases)} in ${Math.round(impressions)}`;
}

function trafficLines({ mean, seasons, stepMs, lagSteps }: NonNullable<Fitted['timed']>): string[] {
  const lasting = (steps: number): string | number =>
    Math.round(steps) === 0 ? 0 : writeDuration(Math.round(steps) * stepMs);
  const cycles = seasons.map(({ period, amplitude, peak }) => {
    return `      - { period: ${lasting(period)}, amplitude: ${figure(amplitude)}, peak: ${lasting(Math.round(peak) % period)} }`;
  });
  return [
    '  traffic:',
    `    mean: ${Number(mean.toPrecision(4))} # impressions a step`,
    ...(cycles.length > 0
      ? ['    # Step 0 is a Monday at 00:00 UTC. An amplitude is a share of the mean.', '    season:', ...cycles]
      : []),
    lagSteps >= 0.5
      ? `  rewardDelay: { mean: ${lasting(lagSteps)} } # from how far purchases trail impressions`
      : `  # rewardDelay: { mean: ${lasting(Math.max(1, DAY_MS / 8 / stepMs))} } # if purchases come late; the data does not show it`,
  ];
}

export function scenarioText({ file, rows, counted, arms, timed }: Fitted): string {
  const days = timed ? Math.max(1, timed.stepMs / (DAY_MS / 24)) : 0;
  const span = (count: number, steps: number): string | number =>
    timed ? writeDuration(Math.round(count * days) * DAY_MS) : steps;
  const priced = arms.some(({ price }) => price !== undefined);
  const busiest = arms.reduce((a, b) => (b.impressions > a.impressions ? b : a));
  const byArm = arms.length > 1 && arms.length <= ARMS_WATCHED ? ', by: arm' : '';
  return [
    `# Fitted to ${rows} rows of ${JSON.stringify(file)}, counting ${JSON.stringify(counted)} as purchases.`,
    `name: ${scalar(file.replace(/\.\w+$/, ''))}`,
    ...(timed
      ? [`stepEvery: ${writeDuration(timed.stepMs)}`]
      : ['# The data has no times, so a step is one impression.']),
    `steps: ${span(28, 20_000)}`,
    'replicates: 100',
    '',
    'environment:',
    '  type: templates',
    ...(timed ? trafficLines(timed) : []),
    ...(busiest.name === '__proto__' ? [] : [`  safeArm: ${scalar(busiest.name)} # the most served`]),
    '  # Where an arm has little data, its rate is pulled towards the common one.',
    ...(priced
      ? []
      : ['  # The data has no revenue, so a purchase is worth 1. Give each arm a price and a margin to count money.']),
    '  arms:',
    ...arms.map(armLine),
    '',
    "# The incident that you fear. This one takes 10% off every arm's conversion: edit it.",
    'drift:',
    `  - at: { from: ${span(14, 10_000)}, to: ${span(21, 15_000)} }`,
    "    scale: { '*.cvr': 0.9 }",
    '',
    'policy: { type: thompson }',
    '',
    `falseAlarmEvery: ${span(30, 20_000)}`,
    'detectors:',
    `  cvr-drop: { type: auto, metric: cvr, direction: down${byArm} }`,
    '',
  ].join('\n');
}
