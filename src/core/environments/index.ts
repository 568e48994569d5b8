import { bernoulli } from './bernoulli';
import type { EnvironmentDefinition } from './environment';
import { templates } from './templates';

export const environments: readonly EnvironmentDefinition[] = [templates, bernoulli];
