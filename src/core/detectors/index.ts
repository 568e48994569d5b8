import { adwin } from './adwin';
import { cusum } from './cusum';
import type { DetectorDefinition } from './detector';
import { ewma } from './ewma';
import { pageHinkley } from './page-hinkley';

export const detectors: readonly DetectorDefinition[] = [pageHinkley, cusum, ewma, adwin];
