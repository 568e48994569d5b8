import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { definitionOf, type Spec } from '../core/component';
import type { ReplayParams } from '../core/replay/replay-params';
import { rowFinder } from '../scenario/clock';
import type { DataFacts } from '../scenario/inspector';
import { dataSources } from '../sources';
import type { Access, Spool } from '../sources/source';
import { openTable } from '../sources/spool';

/** Equal for `data` sections that read the same rows. */
function readingKey(spec: Spec): string {
  const { changes, exclude, rates, ...reading } = spec as Spec & ReplayParams;
  const summed = Object.values(rates).flatMap(({ count, of }) => [count, of].map((name) => name.trim().toLowerCase()));
  return JSON.stringify([reading, summed]);
}

/** Where a scenario's data comes from. */
export type SpoolStore = Pick<Spools, 'load' | 'of' | 'dispose'>;

/** The data of one scenario, each distinct source read once into a temporary folder. */
export class Spools {
  private folder?: string;
  private readonly spools = new Map<string, Spool>();

  constructor(private readonly access: Access) {}

  async load(spec: Spec, signal?: AbortSignal): Promise<Spool> {
    const key = readingKey(spec);
    if (!this.spools.has(key)) {
      this.folder ??= mkdtempSync(join(tmpdir(), 'driftlab-'));
      const file = join(this.folder, `${this.spools.size}.rows`);
      this.spools.set(key, await definitionOf(dataSources, spec).load(spec, this.access, file, signal));
    }
    return this.spools.get(key)!;
  }

  /** One that has been loaded. */
  of(spec: Spec): Spool {
    return this.spools.get(readingKey(spec))!;
  }

  dispose(): void {
    if (this.folder !== undefined) rmSync(this.folder, { recursive: true, force: true });
  }
}

export function factsOf(spool: Spool): DataFacts {
  const rowAt = (ms: number, end: boolean): number => {
    const table = openTable(spool);
    const row = new Float64Array(spool.columns.length + 1);
    const found = rowFinder(spool.rows, (index) => {
      table.read(index, row);
      return row[0];
    })(ms, end);
    table.close();
    return found;
  };
  return { ...spool, rowAt: spool.hasTime ? rowAt : undefined };
}
