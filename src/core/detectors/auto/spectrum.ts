/** Power at frequencies k / `size` for k up to `size` / 2, of values padded with zeros to `size`, a power of two. */
export function periodogram(values: Float64Array, size: number): Float64Array {
  // Even and odd values travel as the two parts of one complex sequence of half the length.
  const half = size / 2;
  const data = new Float64Array(size);
  for (let i = 0, reversed = 0; 2 * i < values.length; i++) {
    data[2 * reversed] = values[2 * i];
    data[2 * reversed + 1] = 2 * i + 1 < values.length ? values[2 * i + 1] : 0;
    let bit = half >> 1;
    for (; reversed & bit; bit >>= 1) reversed ^= bit;
    reversed |= bit;
  }
  const circle = unitCircle(size);
  for (let span = 2; span < size; span *= 2) butterflies(data, span, circle);

  const power = new Float64Array(half + 1);
  power[half] = (data[0] - data[1]) ** 2;
  for (let k = 1; k < half; k++) {
    const mirror = size - 2 * k;
    const oddRe = data[2 * k + 1] + data[mirror + 1];
    const oddIm = data[mirror] - data[2 * k];
    const re = data[2 * k] + data[mirror] + circle[2 * k] * oddRe + circle[2 * k + 1] * oddIm;
    const im = data[2 * k + 1] - data[mirror + 1] + circle[2 * k] * oddIm - circle[2 * k + 1] * oddRe;
    power[k] = (re * re + im * im) / 4;
  }
  return power;
}

/** The power at one frequency, in cycles per value, by Goertzel's recurrence. */
export function powerAt(values: Float64Array, frequency: number): number {
  const twiceCos = 2 * Math.cos(2 * Math.PI * frequency);
  let last = 0;
  let earlier = 0;
  for (let i = 0; i < values.length; i++) {
    const next = values[i] - earlier + twiceCos * last;
    earlier = last;
    last = next;
  }
  return last * last + earlier * earlier - twiceCos * last * earlier;
}

/** Cosine and sine, in turn, of 2πk / `size` for each k below `size`. */
export function unitCircle(size: number): Float64Array {
  const circle = new Float64Array(2 * size);
  const cos = Math.cos((2 * Math.PI) / size);
  const sin = Math.sin((2 * Math.PI) / size);
  circle[0] = 1;
  for (let at = 2; at < circle.length; at += 2) {
    circle[at] = circle[at - 2] * cos - circle[at - 1] * sin;
    circle[at + 1] = circle[at - 1] * cos + circle[at - 2] * sin;
  }
  return circle;
}

/** One pass of Cooley and Tukey's transform, joining halves of `span` numbers each. */
function butterflies(data: Float64Array, span: number, circle: Float64Array): void {
  const stride = circle.length / span;
  for (let start = 0; start < data.length; start += 2 * span) {
    for (let a = start, turn = 0; a < start + span; a += 2, turn += stride) {
      const b = a + span;
      const re = data[b] * circle[turn] + data[b + 1] * circle[turn + 1];
      const im = data[b + 1] * circle[turn] - data[b] * circle[turn + 1];
      data[b] = data[a] - re;
      data[b + 1] = data[a + 1] - im;
      data[a] += re;
      data[a + 1] += im;
    }
  }
}
