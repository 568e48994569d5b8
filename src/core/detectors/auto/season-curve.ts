import { unitCircle } from './spectrum';

/** A cycle of mean 0: the sum of cos·cos(2πk·step / period) + sin·sin(2πk·step / period) over its harmonics. */
export interface Season {
  /** In steps, and not always whole. */
  period: number;
  harmonics: [k: number, cos: number, sin: number][];
}

const LARGEST_TABLE = 4096;
/** Every replicate builds its own detector from the same profile. */
const tables = new WeakMap<Season, Float64Array>();

/** The sum of some seasons, tabulated. */
export class SeasonCurve {
  private readonly tables: Float64Array[];
  private readonly frequencies: Float64Array;

  constructor(seasons: readonly Season[]) {
    this.tables = seasons.map(tableOf);
    this.frequencies = Float64Array.from(seasons, ({ period }) => 1 / period);
  }

  at(step: number): number {
    let sum = 0;
    for (let i = 0; i < this.tables.length; i++) {
      const table = this.tables[i];
      const cycles = step * this.frequencies[i];
      const position = (cycles - Math.floor(cycles)) * (table.length - 2);
      const index = position | 0;
      sum += table[index] + (position - index) * (table[index + 1] - table[index]);
    }
    return sum;
  }

  /** For seasons that are shares of a level: the factor that they apply to it, kept clear of 0. */
  factorAt(step: number): number {
    return Math.max(0.1, 1 + this.at(step));
  }
}

export function scaleSeasons(seasons: readonly Season[], factor: number): Season[] {
  return seasons.map(({ period, harmonics }) => ({
    period,
    harmonics: harmonics.map(([k, cos, sin]) => [k, cos * factor, sin * factor]),
  }));
}

/** One cycle, and two more entries so that interpolation need not wrap. */
function tableOf(season: Season): Float64Array {
  const known = tables.get(season);
  if (known) return known;
  const size = Number.isInteger(season.period) ? Math.min(season.period, LARGEST_TABLE) : LARGEST_TABLE;
  const circle = unitCircle(size);
  const table = new Float64Array(size + 2);
  for (const [k, cos, sin] of season.harmonics) {
    for (let i = 0; i < table.length; i++) {
      const at = 2 * ((i * k) % size);
      table[i] += cos * circle[at] + sin * circle[at + 1];
    }
  }
  tables.set(season, table);
  return table;
}
