import assert from 'node:assert/strict';
import { cusum } from '../../src/core/detectors/cusum';
import type { DetectorDefinition } from '../../src/core/detectors/detector';
import { ewma } from '../../src/core/detectors/ewma';
import { mcusum } from '../../src/core/detectors/multivariate/mcusum';
import { Random } from '../../src/core/random';
import { Bench, type Settings } from '../support/detectors';

const SHIFTS = [0, 0.25, 0.5, 0.75, 1, 1.5, 2, 2.5, 3, 4];
const RUNS = 2000;
const one = { mean: 0, sd: 1 };

interface Table {
  source: string;
  detector: DetectorDefinition;
  settings: Settings;
  width?: number;
  shifts?: number[];
  /** Zero-state average run lengths on independent N(shift, 1), counting the alarming observation. */
  lengths: number[];
}

// The papers' figures are as quoted in the manual of R's spc package.
const TABLES: Table[] = [
  {
    source: 'Lucas and Crosier (1982), Table 1: h = 4',
    detector: cusum,
    settings: { k: 0.5, threshold: 4, baseline: one },
    lengths: [168, 74.2, 26.6, 13.3, 8.38, 4.75, 3.34, 2.62, 2.19, 1.71],
  },
  {
    source: 'spc 0.6.7: one-sided, h = 5',
    detector: cusum,
    settings: { threshold: 5, direction: 'up', baseline: one },
    lengths: [930.89, 141.69, 38.01, 17.05, 10.376, 5.747, 4.009, 3.114, 2.573, 2.013],
  },
  {
    source: 'Lucas and Saccucci (1990), Table 3: λ = 0.5',
    detector: ewma,
    settings: { lambda: 0.5, threshold: 3.071, baseline: one },
    lengths: [500, 255, 88.8, 35.9, 17.5, 6.53, 3.63, 2.5, 1.93, 1.34],
  },
  {
    source: 'Lucas and Saccucci (1990), Table 3: λ = 0.03',
    detector: ewma,
    settings: { lambda: 0.03, threshold: 2.437, baseline: one },
    lengths: [500, 76.7, 29.3, 17.6, 12.6, 8.07, 5.99, 4.8, 4.03, 3.11],
  },
  {
    source: 'Crosier (1986), Table 3: one metric',
    detector: mcusum,
    settings: { k: 0.5, threshold: 3.73, baseline: { mean: [0], sd: [1] } },
    lengths: [168, 70.7, 25.1, 12.5, 7.92, 4.49, 3.17, 2.49, 2.09, 1.6],
  },
  {
    source: 'an independent simulation, 200,000 runs, of Crosier’s (1988) two-metric design',
    detector: mcusum,
    settings: { k: 0.5, threshold: 5.5, baseline: { mean: [0, 0], sd: [1, 1] } },
    width: 2,
    shifts: [0, 0.5, 1, 1.5, 2, 3],
    lengths: [202.6, 29.635, 9.867, 5.778, 4.125, 2.694],
  },
];

describe('published run lengths', () => {
  for (const { source, detector, settings, width = 1, shifts = SHIFTS, lengths } of TABLES) {
    it(`${detector.type} matches ${source}`, () => {
      const random = new Random(source);
      const bench = new Bench(detector, settings, width);
      shifts.forEach((shift, index) => {
        let [sum, squares] = [0, 0];
        const draw = () => (width === 1 ? shift + random.normal() : [shift + random.normal(), random.normal()]);
        for (let run = 0; run < RUNS; run++) {
          let length = 1;
          while (!bench.alarm(length, draw())) length++;
          sum += length;
          squares += length * length;
        }
        const mean = sum / RUNS;
        // Four standard errors, and the rounding of a table with three figures.
        const tolerance = 4 * Math.sqrt((squares / RUNS - mean * mean) / RUNS) + 0.004 * lengths[index];
        assert.ok(Math.abs(mean - lengths[index]) < tolerance, `shift ${shift}: ${mean}, not ${lengths[index]}`);
      });
    });
  }
});
