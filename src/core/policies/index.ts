import { adaptive } from './adaptive/adaptive';
import { discountedThompson } from './discounted-thompson';
import { epsilonGreedy } from './epsilon-greedy';
import { glrKlucb } from './glr-klucb';
import { klucb } from './klucb';
import { linearThompson } from './linear-thompson';
import { linucb } from './linucb';
import type { PolicyDefinition } from './policy';
import { randomPolicy } from './random';
import { reinforce } from './reinforce';
import { staticPolicy } from './static';
import { swUcb } from './sw-ucb';
import { thompson } from './thompson';

export const policies: readonly PolicyDefinition[] = [
  staticPolicy,
  randomPolicy,
  epsilonGreedy,
  thompson,
  linucb,
  linearThompson,
  reinforce,
  klucb,
  swUcb,
  discountedThompson,
  glrKlucb,
  adaptive,
];
