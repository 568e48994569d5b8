import * as z from 'zod';
import { probability, type ParamsOf } from '../component';
import type { Knob } from '../drift/drift';
import { LIMITS } from '../limits';
import { error, unknownName, type Problem } from '../problem';
import { armKnobs, availableParam, named } from './environment';
import { rankingParam } from './ranking-rules';
import { deltaRankParams } from './rankings';

const USUAL_CTR = 0.2;

const cvr = probability().describe('Purchases per impression.');
const ctr = probability().optional().describe(`Clicks per impression. By default ${USUAL_CTR}, or \`cvr\` if higher.`);

const arm = z.strictObject({
  cvr,
  ctr,
  price: z.number().nonnegative().default(1).describe('GMV of a purchase.'),
  margin: z.number().max(1).default(1).describe('CM2 as a share of GMV.'),
  latencyMs: z.number().nonnegative().default(20).describe('Mean latency, gamma distributed with shape 2.'),
  ranking: rankingParam
    .optional()
    .describe('A rule, or a list of the first items by their number in the base order. By default, the base order.'),
  available: availableParam,
});

const segment = z.strictObject({
  share: z.number().nonnegative().default(1).describe('Its part of the traffic, relative to the other segments.'),
  arms: z
    .record(z.string(), z.strictObject({ cvr: cvr.optional(), ctr }))
    .default({})
    .describe('Rates that differ for this segment, by arm.'),
});

export const templatesParams = {
  arms: named(arm, LIMITS.arms).describe('Ranking templates by name.'),
  reward: z.enum(['cm2', 'gmv']).default('cm2').describe('What the policy is paid.'),
  noise: z.number().nonnegative().default(0).describe('Standard deviation of normal noise added to each reward.'),
  noiseFeatures: z
    .number()
    .int()
    .min(0)
    .max(LIMITS.features)
    .default(0)
    .describe('Features that say nothing of the reward: normal numbers, scaled to length 1.'),
  segments: named(segment, LIMITS.segments).optional().describe('Kinds of visitor, which the policy can tell apart.'),
  items: z.number().int().min(1).max(LIMITS.items).default(20).describe('Length of a ranking.'),
  deltaRank: z.strictObject(deltaRankParams).prefault({}).describe('How the `deltaRank` metric is measured.'),
};

export type TemplatesParams = ParamsOf<typeof templatesParams>;
export type Segment = z.output<typeof segment>;

/** An arm's rates in a segment. A click rate that is not stated there is never below the conversion rate. */
export function ratesOf(params: TemplatesParams, name: string, segment?: Segment): { cvr: number; ctr: number } {
  const own = segment !== undefined && Object.hasOwn(segment.arms, name) ? segment.arms[name] : undefined;
  const cvr = own?.cvr ?? params.arms[name].cvr;
  return { cvr, ctr: Math.max(cvr, own?.ctr ?? params.arms[name].ctr ?? USUAL_CTR) };
}

export function templatesKnobs(params: TemplatesParams): Knob[] {
  const arms = Object.keys(params.arms);
  const omittedCtrs = arms
    .filter((name) => params.arms[name].ctr === undefined)
    .map((name) => ({
      name: `${name}.ctr`,
      path: ['arms', name, 'ctr'],
      value: ratesOf(params, name).ctr,
      inherited: true,
    }));
  const segments = Object.entries(params.segments ?? {}).flatMap(([name, segment]): Knob[] => [
    { name: `${name}.share`, path: ['segments', name, 'share'], value: segment.share },
    ...arms.flatMap((arm) =>
      (['cvr', 'ctr'] as const).map((key) => ({
        name: `${name}.${arm}.${key}`,
        path: ['segments', name, 'arms', arm, key],
        value: ratesOf(params, arm, segment)[key],
        inherited: segment.arms[arm]?.[key] === undefined,
      })),
    ),
  ]);
  return [
    ...armKnobs(params.arms),
    ...omittedCtrs,
    ...segments,
    { name: 'noise', path: ['noise'], value: params.noise },
  ];
}

export function checkTemplates(params: TemplatesParams): Problem[] {
  const problems: Problem[] = [];
  const checkRates = (path: string[], ctr: number | undefined, cvr: number): void => {
    if (ctr === undefined || ctr >= cvr) return;
    const message = `${path.at(-1)} would have more purchases (cvr ${cvr}) than clicks (ctr ${ctr}). Both are per impression: raise "ctr" or lower "cvr".`;
    problems.push(error('ctr-below-cvr', [...path, 'ctr'], message));
  };
  for (const [name, { ctr, cvr, ranking }] of Object.entries(params.arms)) {
    checkRates(['arms', name], ctr, cvr);
    if (Array.isArray(ranking) && new Set(ranking).size < ranking.length) {
      problems.push(error('repeated-item', ['arms', name, 'ranking'], 'An item is ranked twice. List each once.'));
    }
  }
  const segments = Object.entries(params.segments ?? {});
  for (const [name, segment] of segments) {
    for (const [arm, { ctr }] of Object.entries(segment.arms)) {
      const path = ['segments', name, 'arms', arm];
      if (Object.hasOwn(params.arms, arm)) checkRates(path, ctr, ratesOf(params, arm, segment).cvr);
      else problems.push(unknownName('arm', arm, Object.keys(params.arms), path, true));
    }
  }
  if (segments.length > 0 && segments.every(([, { share }]) => share === 0)) {
    problems.push(error('no-share', ['segments'], 'Every segment has a share of 0. Raise one.', { onKey: true }));
  }
  return problems;
}
