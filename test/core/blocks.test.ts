import assert from 'node:assert/strict';
import { playAll } from '../support/running';

describe('a stream taken in blocks', () => {
  it('gives what it gives a step at a time, with the alarms in order', async () => {
    // A guardrail makes the loop take one step at a time.
    const [blocks, steps] = await playAll(`
steps: 1500
replicates: 3
stream:
  metrics: { a: { type: normal, ar: 0.5 }, b: { type: student-t, df: 4 } }
  correlation: [[1, 0.4], [0.4, 1]]
drift: [{ at: 701, over: 30, set: { a.mean: 2 } }]
detectors:
  quick: { type: page-hinkley, metric: a, threshold: 4, warmup: 3 }
  patient: { type: glr, metric: b, threshold: 3, patience: 2 }
  joint: { type: mcusum, threshold: 4, warmup: 30 }
variants:
  guarded: { guardrails: { idle: { type: slo, metric: a, max: 1000 } } }`);
    assert.ok(blocks.events.length > 50);
    assert.deepEqual(blocks.events, steps.events);
    assert.deepEqual(blocks.detectors, steps.detectors);
    assert.deepEqual(blocks.summary, steps.summary);
    assert.deepEqual(blocks.series('quick'), steps.series('quick'));
  });
});
