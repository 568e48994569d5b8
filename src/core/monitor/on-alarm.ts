import * as z from 'zod';
import { componentUnion, type Component, type Spec } from '../component';
import { adaptations } from './adapt';
import { probe } from './probe';
import type { RestoreDefinition } from './restore';
import { timer } from './timer';

export const restores: readonly RestoreDefinition[] = [timer, probe];

/** A fallback that is not a policy of its own. */
export const checkpoint: Component = {
  type: 'checkpoint',
  summary: 'The primary’s best-paid snapshot from before the change, frozen. One is taken every 100 steps.',
  params: {},
  example: {},
};

export interface OnAlarm {
  adapt: Spec;
  fallback?: Spec;
  restore: Spec;
  learnDuringFallback: boolean;
}

export function onAlarmSchema(policies: readonly Component[]): z.ZodType<OnAlarm> {
  return z.strictObject({
    adapt: componentUnion(adaptations).prefault({ type: 'keep' }).describe('What happens to the learner.'),
    fallback: componentUnion([...policies, checkpoint])
      .optional()
      .describe('Who serves meanwhile. Without one, the primary goes on.'),
    restore: componentUnion(restores).prefault({ type: 'probe' }).describe('When the fallback ends.'),
    learnDuringFallback: z.boolean().default(true).describe('Whether the primary learns from the fallback’s traffic.'),
  });
}
