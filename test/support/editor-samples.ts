/** A rise of 10 standard deviations, which a CUSUM with k = 0.5 and a threshold of 15 sees on its second step. */
export const JUMP = `name: Jump
steps: 400
replicates: 8
stream:
  metrics:
    latency: { type: normal, mean: 100, sd: 1 }
drift:
  - at: 200
    set: { latency.mean: 110 }
detectors:
  slow: { type: cusum, metric: latency, k: 0.5, threshold: 15, baseline: { mean: 100, sd: 1 } }
`;

/** Far too long to finish. */
export const ENDLESS = JUMP.replace('steps: 400', 'steps: 100000000').replace('replicates: 8', 'replicates: 1000');

/** Reads `load.csv`. */
export const ON_DATA = `data: { type: csv, path: load.csv, time: time }
detectors:
  busy: { type: cusum, metric: load, k: 1, threshold: 10, baseline: { mean: 10, sd: 1 } }
`;

/** Rows `from` up to `to`, a minute apart: noise of under ±1.5 about `level`. */
export function loadRows(from: number, to: number, level: number): string {
  let text = '';
  for (let row = from; row < to; row++) {
    const noise = [1, 2, 3].reduce(
      (sum, draw) => sum + (Math.abs(Math.sin(row * 12.9898 * draw) * 43758.5453) % 1),
      -1.5,
    );
    text += `${new Date(Date.UTC(2025, 0, 1, 0, row)).toISOString()},${(level + noise).toFixed(3)}\n`;
  }
  return text;
}

export const QUIET_CSV = `time,load\n${loadRows(0, 600, 10)}`;

/** The load doubles at row 600. */
export const STEP_CSV = QUIET_CSV + loadRows(600, 900, 20);

/** 2,000 impressions of each of two templates, with a column for the outcome: 1 in 10 for A, and 1 in 2 for B. */
export function impressionLog(outcome: string): string {
  const rows = Array.from({ length: 2000 }, (_, i) => `A,${+(i % 10 === 0)},${+(i % 3 === 0)}\nB,${i % 2},0\n`);
  return `template,${outcome},mobile\n${rows.join('')}`;
}
