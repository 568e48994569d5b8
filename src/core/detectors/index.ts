import type { DetectorDefinition } from './detector';
import { pageHinkley } from './page-hinkley';

export const detectors: readonly DetectorDefinition[] = [pageHinkley];
