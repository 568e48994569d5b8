import type { Random } from '../random';
import { definePolicy } from './policy';

export const randomPolicy = definePolicy({
  type: 'random',
  summary: 'Serves every permitted arm equally often, and learns nothing.',
  params: {},
  example: {},
  create: (_params, { random }) => ({ state: {}, choose: ({ allowed }) => anyAllowed(allowed, random), learn() {} }),
});

/** Drawing again until an arm is allowed costs the same for 200 arms as for 2, unless most are masked. */
export function anyAllowed(allowed: Uint8Array, random: Random): number {
  for (;;) {
    const arm = random.below(allowed.length);
    if (allowed[arm]) return arm;
  }
}
