import { changing, draw, noises, type Noise } from '../../test/support/noise';
import { average, round, type Desk } from './desk';

const BUDGET = 10_000;
const ROWS = 10_000;
const FILES = 40;

/** The targets are at most twice the budget, and a mean delay under 60 rows. */
export async function noiseFiles(desk: Desk): Promise<object[]> {
  const table = [];
  for (const [name, noise] of Object.entries<Noise>(noises)) {
    const random = desk.random(name);
    let falseAlarms = 0;
    const delays = [];
    for (let file = 0; file < FILES; file++) {
      const scan = (riseAt?: number) =>
        desk.scan(desk.write({ value: draw(noise, random, ROWS, riseAt) }, noise.stepMs));
      falseAlarms += (await scan()).length;
      const at = ROWS / 2 + random.below(ROWS / 4);
      const first = (await scan(at)).find(({ step }) => step >= at);
      if (first) delays.push(first.step - at + 1);
    }
    table.push({
      noise: name,
      'false alarms / budget (±0.14)': round(falseAlarms / ((FILES * ROWS) / BUDGET)),
      delay: round(average(delays), 1),
      missed: FILES - delays.length,
    });
  }
  return table;
}

/** Checks the law that gives `auto` its threshold on real data. Each cell allows at least 20 false alarms. */
export async function otherBudgets(desk: Desk): Promise<object[]> {
  const rows = 2_000_000;
  const table = [];
  for (const [name, noise] of Object.entries<Noise>(noises)) {
    const path = desk.write({ value: draw(noise, desk.random(`long ${name}`), rows).map(Math.fround) });
    const row: Record<string, unknown> = { noise: name };
    for (const falseAlarmEvery of [100, 1000, 100_000]) {
      const result = await desk.run({
        data: { type: 'csv', path },
        detectors: { auto: { type: 'auto', falseAlarmEvery } },
      });
      row[`budget ${falseAlarmEvery}`] = round((result.detectors.auto.alarms.mean! * falseAlarmEvery) / rows);
    }
    table.push(row);
  }
  return table;
}

export async function invariance(desk: Desk): Promise<object[]> {
  const values = draw(noises.normal, desk.random('units'), 50_000, 45_000);
  const units = {
    'as drawn': values,
    'times 0.001': values.map((x) => x * 0.001),
    'plus 1e9': values.map((x) => x + 1e9),
  };
  const table = [];
  for (const [name, value] of Object.entries(units)) {
    table.push({
      noise: name,
      'alarms at': (await desk.scan(desk.write({ value }))).map(({ step }) => step).join(' '),
    });
  }
  return table;
}

/** The budget allows a false alarm in one of these files in ten. */
export async function changesCaughtOnce(desk: Desk): Promise<object[]> {
  const files = 100;
  const table = [];
  for (const [name, { at, valueAt }] of Object.entries(changing)) {
    const random = desk.random(name);
    let caught = 0;
    let exact = 0;
    for (let file = 0; file < files; file++) {
      const value = Float64Array.from({ length: 1000 }, (_, step) => valueAt(step, random));
      const alarms = await desk.scan(desk.write({ value }));
      const once = at.every(
        (change) => alarms.filter(({ step }) => step >= change && step < change + 100).length === 1,
      );
      caught += Number(once);
      exact += Number(once && alarms.length === at.length);
    }
    table.push({ series: name, 'each caught once': caught / files, 'and no other alarm': exact / files });
  }
  return table;
}
