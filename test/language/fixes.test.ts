import assert from 'node:assert/strict';
import { actionsAt } from '../../src/language/fixes';
import { analyse } from '../../src/scenario/analyse';
import { BANDIT, errorsIn, ON_FILE, STREAM, unmark, useFolder } from '../support/writing';

describe('quick fixes', () => {
  const access = useFolder();
  const watching = (detector: string): string => `${STREAM}detectors:\n  slow: ${detector}\n`;

  async function actions(marked: string) {
    const { text, offset } = unmark(marked);
    return actionsAt(text, offset, offset, (await analyse(text, access)).diagnostics);
  }

  const FIXES: [what: string, marked: string, title: RegExp, result: string][] = [
    ['a misspelt key', `st|ps: 500 # a day\n${STREAM}`, /^Change to steps$/, 'steps: 500 # a day\n'],
    ['a misspelt type', BANDIT.replace('linucb', 'lin|cb'), /^Change to linucb$/, '{ type: linucb }'],
    ['a misspelt arm', `${BANDIT}drift:\n  - { at: 9, set: { t|1.cvr: 0 } }`, /^Change to T1\.cvr$/, '{ T1.cvr: 0 }'],
    [
      'a misspelt column, with the quotes that it needs',
      `${ON_FILE}detectors:\n  slow: { type: auto, metric: "load| ms" }\n`,
      /^Change to /,
      'metric: "load [ms]" }',
    ],
    [
      'a metric in a variant',
      `${watching('{ type: cusum, metric: latency }')}variants:\n  a: { detectors.slow.metric: er|ors }\n`,
      /^Change to errors$/,
      'detectors.slow.metric: errors }',
    ],
    [
      'a missing key',
      `${STREAM}detectors:\n  |slow: { type: cusum }\n`,
      /^Add metric: latency$/,
      '{ type: cusum, metric: latency }',
    ],
    ['a key that means nothing', `${STREAM}zz|zzzz: 1\nseed: 2\n`, /^Remove zzzzzz$/, '4 }\nseed: 2\n'],
    [
      'a threshold, by a budget',
      watching('{ type: cusum, metric: latency, thres|hold: 0.5 } # pages'),
      /^Replace the threshold by a budget/,
      'metric: latency, falseAlarmEvery: 10000 } # pages',
    ],
    [
      "a threshold, by the scenario's budget",
      `falseAlarmEvery: 5000\n${watching('\n    type: cusum\n    thres|hold: 4\n    metric: latency')}`,
      /^Remove the threshold/,
      '    type: cusum\n    metric: latency\n',
    ],
  ];
  for (const [what, marked, title, result] of FIXES) {
    for (const ending of ['\n', '\r\n']) {
      it(`mend ${what}${ending === '\n' ? '' : ', with CRLF'}`, async () => {
        const written = marked.replaceAll('\n', ending);
        const offered = await actions(written);
        const edit = offered.find((action) => title.test(action.title))?.edit;
        assert.ok(edit, `only ${offered.map((action) => action.title)}`);
        const { text } = unmark(written);
        const mended = text.slice(0, edit.start) + edit.text + text.slice(edit.end);
        assert.ok(mended.includes(result.replaceAll('\n', ending)), mended);
        assert.deepEqual(await errorsIn(mended, access), []);
      });
    }
  }

  it('offer to calibrate a budget', async () => {
    assert.deepEqual(await actions(watching('{ type: cusum, metric: latency, false|AlarmEvery: 500 }')), [
      { title: 'Calibrate now, and write the thresholds in' },
    ]);
  });

  it('offer nothing away from the mistake', async () => {
    assert.deepEqual(await actions(`stps: 500\nse|ed: 1\n${STREAM}`), []);
  });
});
