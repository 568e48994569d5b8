import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { DriftEvent } from '../../src/core/events';
import { Random } from '../../src/core/random';
import type { LiveView } from '../../src/protocol/live';
import type { Access } from '../../src/sources/source';
import { startWatch } from '../../src/watch';
import type { Watch, WatchOptions } from '../../src/watch/api';
import { START, STEP_MS } from './cpu-log';
import { labInProcess, scratchFolder, until } from './data';
import { ROUTING_KEY, type StandIn } from './stand-ins';

/** A CUSUM that noise of one standard deviation never trips, and a change of ten trips within a few rows. */
export const CUSUM = '{ type: cusum, metric: value, k: 2, threshold: 20, warmup: 50 }';

export function pagingScenario(data: string, pager: StandIn, rest = `detectors: { load: ${CUSUM} }`): string {
  return `name: Shop\ndata: ${data}\nalerts: [{ type: pagerduty, url: "${pager.url}" }]\n${rest}\n`;
}

/** A CSV file that a test adds to, in a folder of its own. */
export class MetricLog {
  readonly folder = scratchFolder();
  readonly data = '{ type: csv, path: log.csv }';
  rows = 0;
  private readonly random = new Random('metric log');

  constructor() {
    writeFileSync(join(this.folder, 'log.csv'), 'time,value\n');
  }

  add(rows: number, level: number): this {
    const line = (): string =>
      `${new Date(START + this.rows++ * STEP_MS).toISOString()},${level + this.random.normal()}\n`;
    appendFileSync(join(this.folder, 'log.csv'), Array.from({ length: rows }, line).join(''));
    return this;
  }
}

export interface Watching {
  watch: Watch;
  view?: LiveView;
  events: DriftEvent[];
  history: DriftEvent[];
  log: string[];
  /** Waits until the dashboard shows this many rows. */
  shows(rows: number): Promise<void>;
  stop(): Promise<void>;
}

const lab = labInProcess();

const running = new Set<Watching>();

export async function watching(
  text: string,
  folder: string,
  access: Partial<Access> = {},
  options: Partial<WatchOptions> = {},
): Promise<Watching> {
  const seen = { events: [], history: [], log: [] } as unknown as Watching;
  seen.watch = await startWatch(
    { text, file: join(folder, 'shop.drift.yaml'), access: { folder, ...access } },
    {
      lab,
      onUpdate: (view) => (seen.view = view),
      onEvent: (event, history) => (history ? seen.history : seen.events).push(event),
      onLog: (line) => seen.log.push(line),
      ...options,
    },
  );
  seen.shows = (rows) => until(() => seen.view?.trace?.to === rows);
  seen.stop = async () => {
    running.delete(seen);
    seen.watch.control({ action: 'stop' });
    await seen.watch.ended;
    seen.watch.dispose();
  };
  running.add(seen);
  return seen;
}

export async function stopWatching(): Promise<void> {
  await Promise.all([...running].map((one) => one.stop()));
}

export function routingKeyFor(pager: StandIn): Pick<Access, 'credentials'> {
  return { credentials: { [pager.url]: { token: ROUTING_KEY } } };
}
