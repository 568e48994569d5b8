import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { RunFailure } from '../../src/runner/executor';
import { Lab } from '../../src/runner/lab';
import { performTask, type Task } from '../../src/runner/tasks';
import { CLI } from '../support/cli';
import { assertAllNear, assertNear, inputOf, mean, play } from '../support/running';

const STREAM = 'stream: { metrics: { x: { type: normal } } }\n';
const labs: Lab[] = [];

function labOnThreads(workers: number): Lab {
  labs.push(new Lab({ workerFile: join(dirname(CLI), 'worker.js'), workers }));
  return labs.at(-1)!;
}

function watchedLab(): { lab: Lab; tasks: Task[] } {
  const tasks: Task[] = [];
  const executor = {
    capacity: 1,
    run: async (task: Task) => (tasks.push(task), performTask(task)) as never,
    dispose: async () => {},
  };
  labs.push(new Lab({ workerFile: '', executor }));
  return { lab: labs.at(-1)!, tasks };
}

describe('a lab', () => {
  afterEach(() => Promise.all(labs.splice(0).map((lab) => lab.dispose())));

  it('gives the same run, curves and all, on any number of workers', async () => {
    const input = inputOf(`
      steps: 1500
      replicates: 90
      falseAlarmEvery: 400
      environment: { type: templates, noise: 0.5, arms: { T0: { cvr: 0.1 }, T1: { cvr: 0.6 } } }
      policy: { type: thompson }
      drift: [{ at: { from: 500, to: 900 }, set: { T1.cvr: 0.02 } }]
      detectors: { d: { type: page-hinkley } }
      onAlarm: { adapt: { type: reset }, fallback: { type: static } }
      variants: { kept: { onAlarm.adapt.type: keep } }`);
    const alone = await labOnThreads(1).run(input);
    assert.deepEqual(await labOnThreads(3).run(input), alone);
    assert.equal(
      JSON.stringify((await labOnThreads(2).run(input, { charts: false })).result),
      JSON.stringify(alone.result),
    );
  });

  it('gives a replicate the same luck however many there are, and other luck under another seed', async () => {
    const each = async (more: string) => (await play(`${STREAM}steps: 10\n${more}`)).each('x');
    const five = await each('replicates: 5');
    assert.deepEqual(await each('replicates: 3'), five.slice(0, 3));
    assert.equal(new Set([...five, ...(await each('replicates: 5\nseed: 2'))]).size, 10);
  });

  it('stops an endless run when it is cancelled, and then does the next', async () => {
    const lab = labOnThreads(1);
    const stop = new AbortController();
    const endless = lab.run(inputOf(`${STREAM}steps: 2e9`), {
      signal: stop.signal,
      onProgress: ({ fraction }) => fraction > 0 && stop.abort(new Error('Enough.')),
    });
    await assert.rejects(endless, /Enough/);
    assert.equal((await lab.run(inputOf(`${STREAM}steps: 10`))).result.variants[0].summary.x.n, 100);
  });

  it('reports a worker that dies, and then does the next run', async () => {
    const lab = labOnThreads(2);
    const module = `import { defineDetector } from 'driftlab';
      export default defineDetector({
        type: 'fatal', summary: 'Exits.', params: {}, example: {},
        create: () => ({ state: {}, observe: ({ step }) => (step > 2500 ? process.exit(3) : 0), explain: () => ({}) }),
      });`;
    const input = inputOf(`${STREAM}detectors: { d: { type: module, path: fatal.js, threshold: 1 } }`, {
      'fatal.js': module,
    });
    await assert.rejects(lab.run(input), (thrown) => thrown instanceof RunFailure && /status 3/.test(thrown.message));
    assert.equal((await lab.run(inputOf(`${STREAM}steps: 10`))).result.variants[0].summary.x.n, 100);
  });

  it('reports progress that only grows, and partial results on the way', async () => {
    const [fractions, counts]: number[][] = [[], []];
    await watchedLab().lab.run(inputOf(`${STREAM}replicates: 600`), {
      onProgress: ({ fraction }) => fractions.push(fraction),
      onPartial: ({ result }) => counts.push(result.variants[0].summary.x.n),
    });
    assert.deepEqual(
      fractions,
      fractions.toSorted((a, b) => a - b),
    );
    assert.ok(fractions.at(-1)! > 0 && fractions.at(-1)! <= 1 && counts[0] < 600, `${fractions} and ${counts}`);
  });

  it('computes only the variants that changed in a rerun, to the result of a fresh run', async () => {
    const { lab, tasks } = watchedLab();
    const scenario = (size: number, comment = '') =>
      inputOf(`${comment}\n${STREAM}steps: 300\nreplicates: 5\ndetectors: { d: { type: glr, falseAlarmEvery: 100 } }
drift: [{ set: { x.mean: 1 } }]\nvariants: { large: { drift.0.set.x.mean: ${size} } }`);
    await lab.run(scenario(2));
    tasks.length = 0;
    await lab.run(scenario(2, '# A remark.'));
    assert.equal(tasks.length, 0);
    const { result } = await lab.run(scenario(3));
    const sizes = tasks.map((task) => ('job' in task ? task.job.experiment.drift[0]?.set!['x.mean'] : undefined));
    assert.deepEqual([...new Set(sizes)], [3]);
    assert.deepEqual(result, (await watchedLab().lab.run(scenario(3))).result);
  });

  it('sees in a rerun that the data has changed', async () => {
    const { lab } = watchedLab();
    const input = inputOf('data: { type: csv, path: a.csv }', { 'a.csv': 'x\n1\n2\n3' });
    await lab.run(input);
    writeFileSync(join(input.access.folder, 'a.csv'), 'x\n1\n2\n9');
    assert.equal((await lab.run(input)).result.variants[0].summary.x.mean, 4);
  });

  it('drills down from a checkpoint to the very steps of a long run', async () => {
    const { lab, tasks } = watchedLab();
    const input = inputOf(`
        steps: 150000
        replicates: 1
        environment:
          { type: templates, noise: 0.5, traffic: { mean: 30 }, rewardDelay: { mean: 3 }, arms: { T0: { cvr: 0.1 }, T1: { cvr: 0.6, ranking: { type: shuffle-top } } } }
        policy: { type: epsilon-greedy }
        drift: [{ at: 500, every: 3000, over: 50, set: { T1.cvr: 0.02 } }]
        detectors: { d: { type: page-hinkley, threshold: 40, patience: 3 } }
        guardrails: { g: { type: rank-stability, measure: weighted, max: 0.8, window: 20 } }
        onAlarm: { adapt: { type: rollback }, fallback: { type: thompson } }`);
    const { traces } = await lab.run(input);
    const { bucketSteps, series } = traces[0]!;
    const from = 1900 * bucketSteps;
    const window = await lab.trace(input, { variant: 0, replicate: 0, from, to: from + 10 * bucketSteps });
    const task = tasks.at(-1)!;
    assert.ok(task.kind === 'window' && 'request' in task && task.request.checkpoint!.step > 0);
    const buckets = [...Array(10).keys()].map((i) => [
      ...window.series[0].mean.slice(i * bucketSteps, (i + 1) * bucketSteps),
    ]);
    assertAllNear(buckets.map(mean), [...series[0].mean.slice(1900, 1910)]);
    assert.deepEqual(
      buckets.map((values) => Math.max(...values)),
      [...series[0].max.slice(1900, 1910)],
    );
  });

  it('drills down into any replicate of any variant', async () => {
    const { lab } = watchedLab();
    const input = inputOf(`${STREAM}steps: 500\nreplicates: 9\nvariants: { wide: { stream.metrics.x.sd: 3 } }`);
    const { outcomes } = await lab.run(input);
    const { series } = await lab.trace(input, { variant: 1, replicate: 7, from: 0, to: 500 });
    assertNear(mean([...series[0].mean]), outcomes[1].x[7]);
  });
});
