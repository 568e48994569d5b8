import assert from 'node:assert/strict';
import { assertSound, check, DATA, itUnderlines, SHOP, STREAM } from '../support/checking';

describe('checking a scenario', () => {
  describe('for bad YAML', () => {
    itUnderlines('error', [
      ['a bracket that is never closed', `${STREAM}drift: «[»{ at: 5 }\nseed: 1\n`, /never closed\. Add the \]/],
      ['a brace that is never closed', 'stream: «{» metrics: { x: { type: normal } }\n', /Add the \}/],
      ['a quote that is never closed', `${STREAM}name: «"»Shop\nseed: 1\n`, /Add the "/],
      ['a tab', 'stream:\n«\t»metrics: {}\n', /Indent with spaces/],
      ['a colon within text', `${STREAM}name: «L»ab: one\n`, /quote any text that holds ": "/],
      ['a bare star', `${SHOP}drift: [{ scale: { «*.cvr»: 0.5 } }]\n`, /Quote a key/],
      ['a second document', `${STREAM}«---»\n${STREAM}`, /one scenario/],
      ['a no-break space after a key', `name:«\u00a0»Shop\n${STREAM}`, /no-break space/],
      ['a no-break space as indentation', 'stream:\n«\u00a0»\u00a0metrics: {}\n', /no-break space/],
      ['a Markdown fence', `«\`\`\`»yaml\n${STREAM}\`\`\`\n`, /Markdown fence/],
      ['a repeated key', `steps: 5\n${STREAM}«steps»: 6\n`, /already set on line 1/],
      ['a list in place of a scenario', '«-» a\n', /is a mapping/],
      ['a colon with no space', `${STREAM}detectors: { a: { «type:glr» } }\n`, /Write type: glr/],
    ]);
  });

  describe('for unknown names', () => {
    itUnderlines('error', [
      ['a key', `${STREAM}«replicate»: 5\n`, /Did you mean "replicates"/],
      ['a section, and nothing that follows from it', SHOP.replace('environment', '«enviroment»'), /"environment"/],
      ['a key of a component', `${STREAM}detectors: { a: { type: glr, «treshold»: 50 } }\n`, /mean "threshold"/],
      ['a required key, once', SHOP.replace('cvr', '«cvrr»'), /Did you mean "cvr"/],
      [
        'a short key, without a wild guess',
        'stream: { metrics: { x: { type: normal, «mu»: 1 } } }\n',
        /one of: mean, sd/,
      ],
      ['a key where there are none', SHOP.replace('thompson', 'thompson, «alpha»: 1'), /thompson takes no other/],
      ['a type', `${STREAM}detectors: { a: { type: «page_hinkley» } }\n`, /Did you mean "page-hinkley"/],
      ['a choice', `${STREAM}detectors: { a: { type: glr, direction: «lower» } }\n`, /one of: up, down, both/],
      ['an arm', SHOP.replace('thompson', 'static, arm: «t1»'), /Unknown arm "t1"\. Did you mean "T1"/],
      ['an arm in a drift', `${SHOP}drift: [{ set: { «T11.cvr»: 0.1 } }]\n`, /Did you mean "T1.cvr"/],
      ['a parameter in a drift', `${STREAM}drift: [{ set: { «x.mu»: 1 } }]\n`, /one of: x.mean, x.sd/],
      ['a metric', `${SHOP}guardrails: { a: { type: slo, metric: «latency», max: 9 } }\n`, /mean "latencyMs"/],
      ['a metric of real data', `${DATA}detectors: { a: { type: glr, metric: «memroy» } }\n`, /mean "memory"/],
      ['a time column', 'data: { type: csv, path: log.csv, time: «tme» }\n', /Did you mean "time"/],
      ['a data file', 'data: { type: csv, path: «gone.csv» }\n', /does not exist.*Correct the path/],
      ['a result', `${SHOP}expect: { «regert»: { max: 1 } }\n`, /Did you mean "regret"/],
    ]);
  });

  describe('for wrong types and ranges', () => {
    itUnderlines('error', [
      ['text for a number', `${STREAM}replicates: «many»\n`, /must be a whole number, not "many"/],
      ['a number with separators', `${STREAM}steps: «10,000»\n`, /Write 10000/],
      ['a percentage', SHOP.replace('0.05', '«5%»'), /Write 0\.05/],
      ['a percentage without its sign', SHOP.replace('0.05', '«5»'), /at most 1, but is 5\. For 5%, write 0\.05/],
      ['a percentage in a drift', `${SHOP}drift: [{ set: { T1.cvr: «2%» } }]\n`, /Write 0\.02/],
      ['a percentage for a step', `${SHOP}drift: [{ at: «50%», set: { T1.cvr: 0 } }]\n`, /not "50%"\.$/],
      ['"no" for false', `${SHOP}drift: [{ set: { T1.available: «no» } }]\n`, /Write false/],
      ['nested names in a drift', `${SHOP}drift: [{ set: { T1: «{ cvr: 0.1 }» } }]\n`, /T1\.cvr: 0\.1/],
      ['a bare type', `${STREAM}detectors: { a: «glr» }\n`, /Write \{ type: glr \}/],
      ['a detector with no name', `${STREAM}detectors: { «type»: glr }\n`, /needs a name/],
      ['a number for limits', `${SHOP}expect: { regret: «5» }\n`, /\{ min: …, max: … \}/],
      ['a key with no value', `${STREAM}detectors:\n  «a»:\n`, /has no value/],
      ['a step length with no unit', `${STREAM}stepEvery: «5»\n`, /a duration such as 30s.*not 5\.$/],
      ['a step length of nothing', `${STREAM}stepEvery: «0s»\n`, /Lengthen it/],
      ['a unit in words', `${STREAM}stepEvery: 1h\nsteps: «30 days»\n`, /Write 30d/],
      ['a duration where steps have none', `${STREAM}steps: «3d»\n`, /Add "stepEvery/],
      ['a duration of too few steps', `${STREAM}stepEvery: 1h\nfalseAlarmEvery: «2h»\n`, /2 steps of 1 h.*at least 10/],
      ['a later version', `version: «2»\n${STREAM}`, /Update Driftlab/],
      ['a factor that leaves the range', `${SHOP}drift: [{ scale: { T1.cvr: «10» } }]\n`, /is 1\.2\. Make the change/],
      ['a drift to more purchases than clicks', `${SHOP}drift: [{ set: { T1.ctr: «0.01» } }]\n`, /raise "ctr"/],
      [
        'correlations that cannot be',
        `stream:\n  metrics: { a: &n { type: normal }, b: *n, c: *n }\n  correlation: «[[1, 0.9, 0.9], [0.9, 1, 0], [0.9, 0, 1]]»\n`,
        /Weaken some/,
      ],
    ]);
  });

  describe('for parts that do not fit together', () => {
    itUnderlines('error', [
      ['a file with no source', '«name: Shop»\n', /Nothing to run yet/],
      ['a second source', `${STREAM}«data»: { type: csv, path: log.csv }\n`, /Remove one of them/],
      ['a policy with nothing to serve', `${STREAM}«policy»: { type: random }\n`, /needs an "environment"/],
      ['a detector that could watch either metric', `${DATA}detectors: { «a»: { type: glr } }\n`, /cpu, memory/],
      [
        'a threshold beside a budget',
        `${STREAM}detectors: { a: { type: glr, «threshold»: 9, falseAlarmEvery: 100 } }\n`,
        /not both/,
      ],
      ['"by: arm" with no arms', `${STREAM}detectors: { a: { type: glr, «by»: arm } }\n`, /a series for each arm/],
      ['"set" on real data', `${DATA}drift: [{ «set»: { cpu: 1 } }]\n`, /"scale" or "shift"/],
      ['a floor with no margins', `${STREAM}guardrails: { a: { type: «cm2-floor» } }\n`, /use an "slo"/],
      [
        'a metric whose name would change its place',
        'stream: { metrics: { ok: { type: poisson }, «500»: { type: poisson } } }\n',
        /Call it "m500"/,
      ],
    ]);

    const shift = 'drift: [{ at: 1000, set: { x.mean: 1 } }]\n';
    itUnderlines('warning', [
      ['a drift at the step after the last', STREAM + shift.replace('1000', '«3000»'), /never happens.*3000 steps/],
      ['a drift after the last row', `${DATA}drift: [{ at: «600», shift: { cpu: 1 } }]\n`, /only 600 steps/],
      ['a drift after the last time', `${DATA}drift: [{ at: «2024-04-01», shift: { cpu: 1 } }]\n`, /never happens/],
      ['a drift within a warm-up', `${STREAM}${shift}detectors: { «a»: { type: cusum, warmup: 1001 } }\n`, /learns/],
      ['a warm-up as long as the run', `${STREAM}steps: 500\ndetectors: { «a»: { type: cusum } }\n`, /never alarm/],
      ['a drift that moves nothing', `${STREAM}drift: [«{ scale: { x.mean: 2 } }»]\n`, /every value as it was/],
      ['a response with no alarm', `${SHOP}«onAlarm»: { adapt: { type: reset } }\n`, /Add a detector/],
      [
        'a restore with no fallback',
        `${SHOP}detectors: { a: { type: glr } }\nonAlarm: { «restore»: { type: timer } }\n`,
        /without a "fallback"/,
      ],
      ['money with no response', `${SHOP}«incidentsPerYear»: 4\n`, /needs both/],
      [
        'a window that never fills',
        `${STREAM}guardrails: { «a»: { type: slo, metric: x, max: 1, window: 3001 } }\n`,
        /never fills/,
      ],
      ['a step length that the data belies', `${DATA}«stepEvery»: 1h\n`, /a row every 5 min/],
    ]);
  });

  describe('with foresight', () => {
    const detector = 'detectors: { a: { type: glr } }\n';
    // KL is 0.1² / 2, and ln(10,000) / 0.005 = 1842.
    const small = `${STREAM}${detector}drift: [{ at: «2000», set: { x.mean: 0.1 } }]\n`;
    itUnderlines('warning', [
      ['a drift that the run is too short to catch', small, /about 1840 steps.*only 1000 steps\. Lengthen the run/],
      [
        'a threshold that alarms constantly',
        `${STREAM}detectors: { a: { type: page-hinkley, threshold: «2» } }\n`,
        /With no drift at all.*falseAlarmEvery/,
      ],
      [
        'a threshold that alarms as soon as each warm-up ends',
        `${STREAM}detectors: { a: { type: cusum, threshold: «1» } }\n`,
        /about every 5\d\d steps/,
      ],
    ]);

    const bounds: [string, string, string][] = [
      // ln(10,000) / (1² / 2) = 18.4
      ['a normal shift', `${STREAM}drift: [{ set: { x.mean: 1 } }]`, '18 steps'],
      // ln(100) / 0.5 = 9.2
      ['a looser budget', `${STREAM}falseAlarmEvery: 100\ndrift: [{ set: { x.mean: 1 } }]`, '9 steps'],
      // KL = 0.02·ln(0.02/0.12) + 0.98·ln(0.98/0.88) = 0.0696, and 9.21 / 0.0696 = 132
      ['the best arm’s fall', `${SHOP}drift: [{ set: { T1.cvr: 0.02 } }]`, '132 steps'],
      // 18.4 steps of 10 minutes
      ['steps with a length', `${STREAM}stepEvery: 10m\ndrift: [{ set: { x.mean: 1 } }]`, '3.1 h'],
    ];
    for (const [title, text, brief] of bounds) {
      it(`gives the information bound for ${title}`, async () => {
        assert.deepEqual(
          (await check(text)).hints.map((hint) => hint.brief),
          [brief],
        );
      });
    }

    it('leaves a sound threshold alone', () =>
      assertSound(`${STREAM}detectors: { a: { type: cusum, k: 0.5, threshold: 8 } }`));
  });

  it('reports mistakes in several sections at once, in the order of the text', async () => {
    const text = `seed: x\n${SHOP}detectors: { a: { type: glr, metric: cvrr }, b: { type: nope } }\nstep: 5\n`;
    assert.deepEqual(
      (await check(text)).diagnostics.map(({ code }) => code),
      ['wrong-type', 'unknown-metric', 'unknown-type', 'unknown-key'],
    );
  });

  it('reads the same scenario whatever ends its lines, and after a byte-order mark', async () => {
    const text = `# A remark.\n${SHOP}seed: 7\n`;
    for (const saved of [text.replaceAll('\n', '\r\n'), text.replaceAll('\n', '\r'), `\uFEFF${text}`])
      assert.deepEqual(await assertSound(saved), await assertSound(text));
  });

  it('takes a section whose lines are commented out for none', () =>
    assertSound(`${STREAM}drift:\n  # - at: 5\ndetectors:\nvariants:\n`));

  it('takes numbers as names of arms, and keeps the first written as the safe one', async () => {
    const arms = 'environment: { type: bernoulli, arms: { old: { p: 0.1 }, 2: { p: 0.2 } } }\n';
    const [{ experiment }] = (await assertSound(`${arms}policy: { type: static, arm: 2 }`)).variants;
    assert.deepEqual([experiment.environment!.safeArm, experiment.policy!.arm], ['old', '2']);
  });
});
