import { epsilonGreedy } from './epsilon-greedy';
import { linearThompson } from './linear-thompson';
import { linucb } from './linucb';
import type { PolicyDefinition } from './policy';
import { randomPolicy } from './random';
import { reinforce } from './reinforce';
import { staticPolicy } from './static';
import { thompson } from './thompson';

export const policies: readonly PolicyDefinition[] = [
  staticPolicy,
  randomPolicy,
  epsilonGreedy,
  thompson,
  linucb,
  linearThompson,
  reinforce,
];
