export const HIGHEST_ORDER = 8;
/** With less of the variance left than this, further lags would fit rounding errors. */
const NOISELESS = 1e-5;

/**
 * Coefficients that predict a value from those before it, newest first, for residuals of mean 0 with none missing.
 * Burg's method, with the order chosen by Schwarz's criterion. `levels` is how many means were fitted to get them.
 */
export function fitAutoregression(residuals: Float64Array, levels = 1, highestOrder = HIGHEST_ORDER): number[] {
  const { length } = residuals;
  const forward = residuals.slice();
  const backward = residuals.slice();
  const reflections: number[] = [];
  let order = 0;
  let gain = 0;
  let unexplained = 1;
  for (let lag = 1; lag <= Math.min(highestOrder, length / 10) && unexplained > NOISELESS; lag++) {
    const reflection = reflect(forward, backward, lag);
    reflections.push(reflection);
    unexplained *= 1 - reflection ** 2;
    // Missing a positive first lag costs false alarms, while a needless one costs little, so it is let in cheaply.
    gain += -length * Math.log(1 - reflection ** 2) - (lag === 1 && reflection > 0 ? 2 : Math.log(length) + 2);
    if (gain > 0) [order, gain] = [lag, 0];
  }
  // Fitting means biases the first lag down (Marriott and Pope 1954), which would make noise look like change.
  if (order > 0)
    reflections[0] = Math.min(1, reflections[0] + (levels * (1 + 2 * Math.max(0, reflections[0]))) / length);
  return reflections
    .slice(0, order)
    .reduce<number[]>((lower, next) => [...lower.map((c, i) => c - next * lower[lower.length - 1 - i]), next], []);
}

/** What is left of each value after its prediction. The first few, with too short a past, count as foreseen. */
export function innovations(residuals: Float64Array, coefficients: readonly number[]): Float64Array {
  const result = residuals.slice().fill(0, 0, coefficients.length);
  coefficients.forEach((coefficient, lag) => {
    for (let i = coefficients.length; i < result.length; i++) result[i] -= coefficient * residuals[i - 1 - lag];
  });
  return result;
}

/** The share of a lasting shift that the prediction takes over. */
export function persistence(coefficients: readonly number[]): number {
  return coefficients.reduce((sum, coefficient) => sum + coefficient, 0);
}

/** Takes one more lag out of the forward and backward errors, and returns its partial autocorrelation. */
function reflect(forward: Float64Array, backward: Float64Array, lag: number): number {
  let cross = 0;
  let squares = 0;
  for (let i = lag; i < forward.length; i++) {
    cross += forward[i] * backward[i - lag];
    squares += forward[i] * forward[i] + backward[i - lag] * backward[i - lag];
  }
  const reflection = squares > 0 ? ((2 - 1e-12) * cross) / squares : 0;
  for (let i = lag; i < forward.length; i++) {
    const ahead = forward[i];
    forward[i] -= reflection * backward[i - lag];
    backward[i - lag] -= reflection * ahead;
  }
  return reflection;
}
