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

/** The x with `matrix`·x = `vector`, for a positive semi-definite matrix. Columns that add nothing get 0. */
export function solvePositive(matrix: ArrayLike<number>, vector: readonly number[]): number[] {
  const size = vector.length;
  const lower = new Float64Array(size * size);
  cholesky(matrix, size, lower);
  const x = [...vector];
  const divided = (i: number): number => (lower[i * size + i] > 0 ? x[i] / lower[i * size + i] : 0);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j < i; j++) x[i] -= lower[i * size + j] * x[j];
    x[i] = divided(i);
  }
  for (let i = size - 1; i >= 0; i--) {
    for (let j = i + 1; j < size; j++) x[i] -= lower[j * size + i] * x[j];
    x[i] = divided(i);
  }
  return x;
}
