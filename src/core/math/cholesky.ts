/** A pivot under this share of its variance means that the earlier columns determine this one. */
const DEPENDENT = 1e-9;

/**
 * Writes the lower triangle L with L·Lᵀ = `matrix` (symmetric, `size` by `size`, row by row) into `lower`.
 * A column that is constant, or that earlier ones determine, is left at zero, so singular matrices are fine.
 * Returns false when the matrix is not positive semi-definite.
 */
export function cholesky(matrix: ArrayLike<number>, size: number, lower: Float64Array): boolean {
  let valid = true;
  lower.fill(0);
  for (let column = 0; column < size; column++) {
    const variance = matrix[column * size + column];
    let pivot = 0;
    for (let row = column; row < size; row++) {
      let rest = matrix[row * size + column];
      for (let k = 0; k < column; k++) rest -= lower[row * size + k] * lower[column * size + k];
      if (row === column && rest > DEPENDENT * variance) pivot = Math.sqrt(rest);
      if (pivot > 0) lower[row * size + column] = rest / pivot;
      else if (rest * rest > 10 * DEPENDENT * variance * matrix[row * size + row]) valid = false;
    }
  }
  return valid;
}
