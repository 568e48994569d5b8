import { join } from 'node:path';
import { Desk } from './detection/desk';
import { changesCaughtOnce, invariance, noiseFiles, otherBudgets } from './detection/files';
import { nab, tcpd } from './detection/published';
import { shopRates } from './detection/shop';
import { budgets, delays } from './detection/simulated';

/** False alarms and delays, through the service that the CLI and the editor use. Set SEED to repeat a run. */
export async function run({ shared }: { shared?: string }): Promise<void> {
  const desk = new Desk(Number(process.env.SEED ?? Math.floor(Math.random() * 1e6)));
  const parts: Record<string, [title: string, measure: () => Promise<object[]>]> = {
    budgets: ['False alarms at a budget of 10,000 steps, from a fresh start', () => budgets(desk)],
    delays: ['Delay at that budget, beside a CUSUM told the baseline and the shift', () => delays(desk)],
    files: ['scan on files of noise, and with a rise of 3 standard deviations', () => noiseFiles(desk)],
    law: ['auto on files, at other budgets: false alarms over those allowed', () => otherBudgets(desk)],
    scale: ['scan on the same noise in other units', () => invariance(desk)],
    once: ['scan on changes that should each give one alarm', () => changesCaughtOnce(desk)],
    shop: ['A shop’s four conversion rates under one budget of 30 days', () => shopRates(desk)],
  };
  if (shared) {
    parts.tcpd = ['scan on the Turing Change Point Dataset', () => tcpd(desk, join(shared, 'data/tcpd'))];
    parts.nab = ['scan on the Numenta Anomaly Benchmark', () => nab(desk, join(shared, 'data/nab'))];
  }
  console.log(`Seed ${desk.seed}.${shared ? '' : ' Pass --shared DIR to add the published data sets.'}`);
  try {
    for (const name of process.env.PARTS?.split(',') ?? Object.keys(parts)) {
      const [title, measure] = parts[name];
      console.log(`\n${title}`);
      console.table(await measure());
    }
  } finally {
    await desk.close();
  }
}
