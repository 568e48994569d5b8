import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { AlarmEvent } from '../../src/core/events';
import { Random } from '../../src/core/random';
import type { VariantResult } from '../../src/results/result';
import { Lab } from '../../src/runner/lab';
import type { ScenarioInput } from '../../src/runner/run';

const START_MS = Date.UTC(2026, 0, 5);

export function round(value: number | null, digits = 2): number | null {
  return value === null ? null : Number(value.toFixed(digits));
}

export function average(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

export function alarmsOf({ events }: VariantResult): AlarmEvent[] {
  return events.filter((event) => event.kind === 'alarm');
}

/** A lab with a scratch folder, and the seed of this benchmark. */
export class Desk {
  private readonly lab = new Lab({ workerFile: join(__dirname, '../../dist/worker.js') });
  private readonly folder = mkdtempSync(join(tmpdir(), 'driftlab-bench-'));
  private files = 0;

  constructor(readonly seed: number) {}

  random(name: string): Random {
    return new Random(`${this.seed}/${name}`);
  }

  /** Writes a CSV file, with a time column if rows have a duration, and returns its path. */
  write(columns: Record<string, ArrayLike<number>>, stepMs?: number): string {
    const series = Object.values(columns);
    const lines = Array.from(series[0], (_, row) => {
      const cells = series.map((values) => values[row]).join(',');
      return stepMs ? `${new Date(START_MS + row * stepMs).toISOString()},${cells}` : cells;
    });
    const file = join(this.folder, `${this.files++}.csv`);
    writeFileSync(file, [`${stepMs ? 'time,' : ''}${Object.keys(columns)}`, ...lines].join('\n'));
    return file;
  }

  async run(scenario: object): Promise<VariantResult> {
    return this.resultOf(this.inputOf(scenario));
  }

  /** For each replicate, the steps from its change to the first alarm of any detector; a miss is charged the time left. */
  async firstDelays(scenario: object): Promise<number[]> {
    const [outcomes] = (await this.lab.run(this.inputOf(scenario), { charts: false })).outcomes;
    const delays = Object.entries(outcomes).flatMap(([path, values]) =>
      path.endsWith('.chargedDelay') ? [values] : [],
    );
    return Array.from(delays[0], (_, replicate) => Math.min(...delays.map((values) => values[replicate])));
  }

  async calibrate(scenario: object): Promise<void> {
    await this.lab.calibrate(this.inputOf(scenario));
  }

  async scan(file: string): Promise<AlarmEvent[]> {
    return alarmsOf(await this.resultOf(await this.lab.scanInput(file, { folder: this.folder })));
  }

  async close(): Promise<void> {
    await this.lab.dispose();
    rmSync(this.folder, { recursive: true });
  }

  /** JSON is YAML. */
  private inputOf(scenario: object): ScenarioInput {
    const text = JSON.stringify({ seed: this.seed, ...scenario }, null, 1);
    return { text, file: 'bench.drift.yaml', access: { folder: this.folder } };
  }

  private async resultOf(input: ScenarioInput): Promise<VariantResult> {
    return (await this.lab.run(input, { charts: false })).result.variants[0];
  }
}
