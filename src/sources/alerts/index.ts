import type { AlertDefinition } from './alert';
import { pagerDuty } from './pagerduty';
import { webhook } from './webhook';

export const alertTargets: readonly AlertDefinition[] = [pagerDuty, webhook];
