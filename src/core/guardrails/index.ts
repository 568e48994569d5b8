import { cm2Floor } from './cm2-floor';
import type { GuardrailDefinition } from './guardrail';
import { rankStability } from './rank-stability';
import { slo } from './slo';

export const guardrails: readonly GuardrailDefinition[] = [cm2Floor, rankStability, slo];
