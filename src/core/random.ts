import tychei from 'seedrandom/lib/tychei';

// Marsaglia and Tsang (2000), The ziggurat method for generating random variables: 128 layers of equal area.
const LAYERS = 128;
const TAIL_START = 3.442619855899;
const LAYER_AREA = 9.91256303526217e-3;
const bell = (x: number): number => Math.exp(-0.5 * x * x);
const WIDTH = new Float64Array(LAYERS + 1);
WIDTH[0] = LAYER_AREA / bell(TAIL_START);
WIDTH[1] = TAIL_START;
for (let layer = 1; layer < LAYERS - 1; layer++) {
  WIDTH[layer + 1] = Math.sqrt(-2 * Math.log(bell(WIDTH[layer]) + LAYER_AREA / WIDTH[layer]));
}
const FLOOR = WIDTH.map(bell);

const NORMALS_AHEAD = 64;
const NO_NORMALS = new Float64Array(0);

export interface SavedRandom {
  generator: object;
  normals: number[];
}

/** One seeded stream of random numbers. */
export class Random {
  private generator: ReturnType<typeof tychei>;
  private bits: () => number;
  private normals = NO_NORMALS;
  private normalsLeft = 0;

  constructor(seed: string) {
    this.generator = tychei(seed, { state: true });
    this.bits = this.generator.int32;
  }

  /** Strictly between 0 and 1. */
  uniform(): number {
    return this.bits() * 2 ** -32 + (0.5 + 2 ** -33);
  }

  /** A whole number from 0 to `count` − 1. */
  below(count: number): number {
    return (this.uniform() * count) | 0;
  }

  normal(): number {
    if (this.normalsLeft === 0) this.drawNormals();
    return this.normals[--this.normalsLeft];
  }

  /** Writes the next `count` normal numbers to `into`, from `at` on and `stride` apart. */
  fillNormals(into: Float64Array, at: number, stride: number, count: number): void {
    for (let wanted = count, to = at; wanted > 0;) {
      if (this.normalsLeft === 0) this.drawNormals();
      const { normals } = this;
      let left = this.normalsLeft;
      for (; left > 0 && wanted > 0; wanted--, to += stride) into[to] = normals[--left];
      this.normalsLeft = left;
    }
  }

  /** Drawing ahead keeps `normal` small enough to be inlined everywhere, so that its result is never boxed. */
  private drawNormals(): void {
    if (this.normals === NO_NORMALS) this.normals = new Float64Array(NORMALS_AHEAD);
    const { normals } = this;
    for (let drawn = 0; drawn < NORMALS_AHEAD;) {
      const bits = this.bits();
      const layer = bits & (LAYERS - 1);
      const x = ((bits >> 7) + 0.5) * 2 ** -24 * WIDTH[layer];
      normals[drawn] = x;
      if (Math.abs(x) < WIDTH[layer + 1] || this.keepsEdge(layer, drawn)) drawn++;
    }
    this.normalsLeft = NORMALS_AHEAD;
  }

  /** For the 3% of draws that fall outside a layer's inner rectangle. One in the lowest layer moves to the tail. */
  private keepsEdge(layer: number, index: number): boolean {
    const x = this.normals[index];
    if (layer > 0) return FLOOR[layer] + this.uniform() * (FLOOR[layer + 1] - FLOOR[layer]) < bell(x);
    let beyond: number;
    do beyond = -Math.log(this.uniform()) / TAIL_START;
    while (beyond * beyond >= -2 * Math.log(this.uniform()));
    this.normals[index] = Math.sign(x) * (TAIL_START + beyond);
    return true;
  }

  /** Scale 1. Marsaglia and Tsang (2000), A simple method for generating gamma variables. */
  gamma(shape: number): number {
    if (shape < 1) return this.gamma(shape + 1) * this.uniform() ** (1 / shape);
    const centre = shape - 1 / 3;
    const spread = 1 / Math.sqrt(9 * centre);
    for (;;) {
      const z = this.normal();
      const base = 1 + spread * z;
      if (base > 0) {
        const cube = base * base * base;
        const u = this.uniform();
        const square = z * z;
        if (u < 1 - 0.0331 * square * square) return centre * cube;
        if (Math.log(u) < square / 2 + centre * (1 - cube + Math.log(cube))) return centre * cube;
      }
    }
  }

  beta(a: number, b: number): number {
    const x = this.gamma(a);
    return x / (x + this.gamma(b));
  }

  save(): SavedRandom {
    return { generator: this.generator.state(), normals: Array.from(this.normals.subarray(0, this.normalsLeft)) };
  }

  load({ generator, normals }: SavedRandom): void {
    this.generator = tychei('', { state: generator });
    this.bits = this.generator.int32;
    this.normals = new Float64Array(NORMALS_AHEAD);
    this.normals.set(normals);
    this.normalsLeft = normals.length;
  }
}

/**
 * The random streams of one replicate. Each is seeded from (seed, replicate, name) alone,
 * so variants meet the same luck and no component's draws disturb another's.
 */
export class RandomStreams {
  private readonly streams = new Map<string, Random>();

  constructor(
    private readonly seed: number | string,
    private readonly replicate: number,
  ) {}

  named(name: string): Random {
    const stream = this.streams.get(name) ?? new Random(`${this.seed}/${this.replicate}/${name}`);
    this.streams.set(name, stream);
    return stream;
  }

  save(): Record<string, SavedRandom> {
    return Object.fromEntries([...this.streams].map(([name, stream]) => [name, stream.save()]));
  }

  load(saved: Record<string, SavedRandom>): void {
    for (const [name, state] of Object.entries(saved)) this.named(name).load(state);
  }
}
