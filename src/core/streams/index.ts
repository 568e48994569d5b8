import { bernoulli } from './bernoulli';
import { lognormal } from './lognormal';
import type { MetricDefinition } from './metric';
import { normal } from './normal';
import { poisson } from './poisson';
import { studentT } from './student-t';

export const streamMetrics: readonly MetricDefinition[] = [normal, bernoulli, poisson, lognormal, studentT];
