import assert from 'node:assert/strict';
import { assertAllNear, assertNear, correlation, covariance, mean, play, playAll } from '../support/running';

/** 12 seeds of 2,000 steps. */
async function sample(metrics: string, more = ''): Promise<(name: string) => number[]> {
  const seeds = Array.from({ length: 12 }, (_, seed) => seed);
  const all = await playAll(
    `steps: 2000\nreplicates: 1\nstream: { metrics: { ${metrics} }${more} }\nsweep: { seed: [${seeds}] }`,
  );
  return (name) => all.flatMap((played) => played.series(name));
}

describe('a stream', () => {
  // Points of each distribution function, from its formula or a table.
  const laws: [string, [x: number, atMost: number][]][] = [
    [
      'normal, mean: 5, sd: 2',
      [
        [5, 0.5],
        [7, 0.8413],
        [1, 0.02275],
      ],
    ],
    [
      'bernoulli, p: 0.02',
      [
        [0, 0.98],
        [0.99, 0.98],
        [1, 1],
      ],
    ],
    [
      'poisson, rate: 4',
      [
        [0, 0.018316],
        [3.9, 0.43347],
        [8, 0.97864],
      ],
    ],
    [
      'poisson, rate: 100',
      [
        [90, 0.17139],
        [100, 0.52656],
      ],
    ],
    // σ² = ln 1.25, so the median is 120 / √1.25, and one σ above it is 1.6038 times that.
    [
      'lognormal, mean: 120, sd: 60',
      [
        [0, 0],
        [107.33, 0.5],
        [172.14, 0.8413],
      ],
    ],
    // With 3 degrees of freedom, t has a standard deviation of √3.
    [
      'student-t, mean: 1, sd: 1.7320508, df: 3',
      [
        [1, 0.5],
        [1 + 1.638, 0.9],
        [1 - 4.541, 0.01],
      ],
    ],
  ];
  for (const [metric, points] of laws) {
    it(`draws ${metric} by its law`, async () => {
      const values = (await sample(`x: { type: ${metric} }`))('x');
      for (const [x, share] of points) {
        const fourErrors = 4 * Math.sqrt((share * (1 - share)) / values.length);
        assertNear(mean(values.map((value) => Number(value <= x))), share, fourErrors);
      }
    });
  }

  it('keeps its standard deviation under autocorrelation', async () => {
    const values = (await sample('x: { type: normal, sd: 2, ar: 0.8 }'))('x');
    // 4 standard errors: √((1 − φ²) / n), and σ²·√(2(1 + φ²) / (n(1 − φ²))).
    assertNear(correlation(values.slice(1), values.slice(0, -1)), 0.8, 0.016);
    assertNear(covariance(values), 4, 0.32);
  });

  it('adds up its seasons', async () => {
    const played = await play(`
      steps: 24
      replicates: 1
      stream: { metrics: { x: { type: normal, mean: 5, sd: 0, season: [{ period: 8, amplitude: 2 }, { period: 24, amplitude: 1, peak: 0 }] } } }`);
    const cycle = (step: number) => 5 + 2 * Math.sin((Math.PI * step) / 4) + Math.cos((Math.PI * step) / 12);
    assertAllNear(played.series('x'), [...Array(24).keys()].map(cycle));
  });

  it('correlates metrics in the order written, whatever their types', async () => {
    const of = await sample(
      'z: { type: normal, sd: 3 }, a: { type: normal }, m: { type: bernoulli, p: 0.5 }',
      ', correlation: [[1, -0.5, 0.6], [-0.5, 1, 0], [0.6, 0, 1]]',
    );
    // 4 standard errors are at most 4 / √24000. The sign of a normal correlates with it by √(2/π).
    assertNear(correlation(of('z'), of('a')), -0.5, 0.026);
    assertNear(correlation(of('z'), of('m')), 0.6 * Math.sqrt(2 / Math.PI), 0.026);
    assertNear(correlation(of('a'), of('m')), 0, 0.026);
  });

  it('gives a metric the same values when another is added', async () => {
    const [alone, joined] = await playAll(`
      steps: 50
      replicates: 1
      stream: { metrics: { x: { type: normal } } }
      variants: { joined: { stream.metrics: { w: { type: student-t }, x: { type: normal } } } }`);
    assert.deepEqual(joined.series('x'), alone.series('x'));
  });
});
