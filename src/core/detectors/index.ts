import { adwin } from './adwin';
import { auto } from './auto';
import { cusum } from './cusum';
import type { DetectorDefinition } from './detector';
import { ewma } from './ewma';
import { glr } from './glr';
import { covariance } from './multivariate/covariance';
import { mcusum } from './multivariate/mcusum';
import { t2Cusum } from './multivariate/t2-cusum';
import { pageHinkley } from './page-hinkley';

export const detectors: readonly DetectorDefinition[] = [
  auto,
  glr,
  pageHinkley,
  cusum,
  ewma,
  adwin,
  mcusum,
  t2Cusum,
  covariance,
];
