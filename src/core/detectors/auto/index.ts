import { steps } from '../../component';
import { defineDetector } from '../detector';
import { glr } from '../glr';

export const auto = defineDetector({
  type: 'auto',
  summary: 'Studies the data, then alarms on lasting changes of its level or spread.',
  params: {
    warmup: steps(0).default(20).describe('Observations before it may alarm, at the start and after an alarm.'),
  },
  example: {},
  create: ({ warmup }, context) => glr.create({ family: 'auto', warmup }, { ...context, profile: undefined }),
  thresholdFor: (_params, budget) => Math.log(budget) + 2,
});
