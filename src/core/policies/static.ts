import { armName } from '../component';
import { definePolicy } from './policy';

export const staticPolicy = definePolicy({
  type: 'static',
  summary: 'Always serves one arm; when that is forbidden, the safe arm or else the first permitted.',
  params: { arm: armName().optional().describe('Arm to serve. By default, the safe arm.') },
  example: {},
  create(params, { arms, safeArm }) {
    const arm = params.arm === undefined ? safeArm : arms.indexOf(params.arm);
    return {
      state: {},
      choose: ({ allowed }) => (allowed[arm] ? arm : allowed[safeArm] ? safeArm : allowed.indexOf(1)),
      learn() {},
    };
  },
});
