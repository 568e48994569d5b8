/** P(Z ≤ z), to a relative error of about 1e-7 in either tail: the Chebyshev fit of erfc in Press et al. (1992), §6.2. */
export function normalCdf(z: number): number {
  const x = Math.abs(z) * Math.SQRT1_2;
  const t = 1 / (1 + x / 2);
  const tail = (t / 2) * Math.exp(polynomial(ERFC, t) - x * x);
  return z < 0 ? tail : 1 - tail;
}

/** The z with P(Z ≤ z) = p, to a relative error of about 1e-9: Acklam's rational approximation. */
export function normalQuantile(p: number): number {
  if (p <= 0) return -Infinity;
  if (p >= 1) return Infinity;
  const centred = p - 0.5;
  if (Math.abs(centred) <= 0.47575) {
    const square = centred * centred;
    return (centred * polynomial(CENTRE_TOP, square)) / polynomial(CENTRE_BOTTOM, square);
  }
  const depth = Math.sqrt(-2 * Math.log(Math.min(p, 1 - p)));
  return (-Math.sign(centred) * polynomial(TAIL_TOP, depth)) / polynomial(TAIL_BOTTOM, depth);
}

/** Coefficients run from the highest power down. */
function polynomial(coefficients: Float64Array, x: number): number {
  let sum = 0;
  for (let i = 0; i < coefficients.length; i++) sum = sum * x + coefficients[i];
  return sum;
}

const ERFC = Float64Array.from([
  0.17087277, -0.82215223, 1.48851587, -1.13520398, 0.27886807, -0.18628806, 0.09678418, 0.37409196, 1.00002368,
  -1.26551223,
]);
const CENTRE_TOP = Float64Array.from([
  -39.69683028665376, 220.9460984245205, -275.9285104469687, 138.357751867269, -30.66479806614716, 2.506628277459239,
]);
const CENTRE_BOTTOM = Float64Array.from([
  -54.47609879822406, 161.5858368580409, -155.6989798598866, 66.80131188771972, -13.28068155288572, 1,
]);
const TAIL_TOP = Float64Array.from([
  -0.007784894002430293, -0.3223964580411365, -2.400758277161838, -2.549732539343734, 4.374664141464968,
  2.938163982698783,
]);
const TAIL_BOTTOM = Float64Array.from([
  0.007784695709041462, 0.3224671290700398, 2.445134137142996, 3.754408661907416, 1,
]);
