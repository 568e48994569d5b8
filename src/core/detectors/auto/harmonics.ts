import type { History } from '../detector';
import { fold } from './fold';
import type { Season } from './season-curve';
import { unitCircle } from './spectrum';

const MOST_HARMONICS = 150;
/** How often noise may pass for a season at a period that was expected, and at one picked from all frequencies. */
const CHANCE_EXPECTED = 0.005;
const CHANCE_SEARCHED = 1e-4;
/** The harmonics that may prove that an expected season exists. */
const TESTED = 6;
/** A harmonic is kept when its power is this many times its own error's, which noise reaches one time in 50. */
const KEPT_ABOVE = 4;

interface Wave {
  cos: number;
  sin: number;
  power: number;
  error: number;
}

/**
 * The season of a series at one period, if it has one. A period that was not expected needs more proof.
 * Errors come from how the cycles differ, so autocorrelation, trends and real changes do not pass for a season.
 */
export function fitSeason(history: History, period: number, isExpected: boolean): Season | undefined {
  const folded = period >= 2 ? fold(history, period) : undefined;
  if (!folded || folded.errors.length < 2) return undefined;
  const groups = folded.errors.length;
  const circle = unitCircle(folded.means.length);
  const waveOf = (k: number): Wave => {
    const [cos, sin] = project(folded.means, k, circle);
    const squares = folded.errors.reduce((sum, row) => sum + Math.hypot(...project(row, k, circle)) ** 2, 0);
    return { cos, sin, power: cos * cos + sin * sin, error: (squares * groups) / (groups - 1) };
  };
  const count = Math.min(MOST_HARMONICS, Math.floor(period / 2));
  const waves = Array.from({ length: Math.min(count, TESTED) }, (_, i) => waveOf(i + 1));
  // Power over error is F(2, 2·groups − 2) in noise.
  const chanceOf = ({ power, error }: Wave): number => (1 + power / error / (groups - 1)) ** (1 - groups);
  const isClear = isExpected
    ? waves.some((wave, i) => chanceOf(wave) < CHANCE_EXPECTED / (i === 0 ? 2 : 2 * TESTED))
    : chanceOf(waves[0]) < CHANCE_SEARCHED;
  if (!isClear) return undefined;

  while (waves.length < count) waves.push(waveOf(waves.length + 1));
  const errors = waves.map((_, i) => nearbyMean(waves, i, Math.min(4, i >> 1), 'error'));
  const harmonics: Season['harmonics'] = [];
  waves.forEach(({ cos, sin, power }, i) => {
    // A sharp edge spreads over many harmonics, each too weak to stand out alone.
    const amongStrong = power > errors[i] && nearbyMean(waves, i, Math.min(6, i >> 1), 'power') > 2.5 * errors[i];
    if (!(power > KEPT_ABOVE * errors[i] || amongStrong)) return;
    const shrink = 1 - errors[i] / power;
    harmonics.push([i + 1, cos * shrink, sin * shrink]);
  });
  return harmonics.length > 0 ? { period, harmonics } : undefined;
}

function nearbyMean(waves: Wave[], index: number, reach: number, key: 'power' | 'error'): number {
  const near = waves.slice(index - reach, index + reach + 1);
  return near.reduce((sum, wave) => sum + wave[key], 0) / near.length;
}

function project(values: Float64Array, k: number, circle: Float64Array): [cos: number, sin: number] {
  let cos = 0;
  let sin = 0;
  for (let i = 0, at = 0; i < values.length; i++) {
    cos += values[i] * circle[at];
    sin += values[i] * circle[at + 1];
    at += 2 * k;
    if (at >= circle.length) at -= circle.length;
  }
  const scale = (2 * k === values.length ? 1 : 2) / values.length;
  return [cos * scale, sin * scale];
}
