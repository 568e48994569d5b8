import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { embedState, Pacer, packed, readEmbeddedState, type HostMessage, type PanelState } from '../../src/protocol';
import { PROJECT } from '../support/editor-tools';
import { detector, viewOf } from './fixtures';

describe('the state inside a report', () => {
  it('comes back as it went in, with gaps, infinities and awkward names', () => {
    const columns = [
      { name: '</script><!--', role: 'metric' as const, at: (step: number) => [NaN, 1e9 + 0.1, -0][step] },
    ];
    const detectors = Object.fromEntries(
      ['__proto__', '$number', '$float64'].map((name) => [name, detector({ threshold: Infinity })]),
    );
    const view = viewOf({ steps: 3, columns, timeAt: (step) => step }, [{ detectors }]);
    const state: PanelState = { status: 'done', name: 'a', view: { ...view, curves: [] } };
    const json = embedState(state);
    assert.ok(!json.includes('<'));
    assert.deepEqual(readEmbeddedState(json), state);
  });
});

describe('a packed message', () => {
  const columns = [1, 2].map((slope) => ({
    name: `x${slope}`,
    role: 'metric' as const,
    at: (step: number) => slope * step,
  }));
  const view = viewOf({ steps: 5, columns, timeAt: (step) => 1000 * step });
  const trace = view.traces[0]!;
  view.curves = [
    { ...trace, series: trace.series.map(({ min, max, ...column }) => ({ ...column, low: min, high: max })) },
  ];
  const run = { savedAt: '', text: '', view };
  const states: PanelState[] = [
    { status: 'done', name: 'a', view },
    { status: 'compare', before: run, after: run },
    {
      status: 'live',
      name: 'a',
      live: { status: 'following', window: 'all', trace, breaches: [], openAlarms: [], warnings: [] },
    },
  ];
  const messages: HostMessage[] = [
    { type: 'trace', id: 1, trace },
    ...states.map((state) => ({ type: 'state', state }) as const),
  ];

  it('holds the same values in a single buffer', () => {
    for (const message of messages) {
      const buffers = new Set();
      JSON.stringify(packed(message), (_key, value) =>
        ArrayBuffer.isView(value) ? void buffers.add(value.buffer) : value,
      );
      assert.equal(buffers.size, 1);
      assert.deepEqual(packed(message), message);
    }
  });
});

describe('the pace of messages', () => {
  const state = (name: string): HostMessage => ({ type: 'state', state: { status: 'running', name } });
  const progress = (fraction: number): HostMessage => ({ type: 'progress', progress: { phase: 'running', fraction } });

  it('skips to the newest state while the page draws, and holds back no answer', () => {
    const sent: HostMessage[] = [];
    const pacer = new Pacer((message) => sent.push(message));
    const answer: HostMessage = { type: 'trace-failed', id: 1, message: '' };
    for (const message of [state('a'), state('b'), progress(0.1), state('c'), progress(0.2), answer])
      pacer.send(message);
    assert.deepEqual(sent.splice(0), [state('a'), answer]);
    pacer.shown();
    assert.deepEqual(sent.splice(0), [state('c'), progress(0.2)]);
    pacer.shown();
    pacer.send(progress(0.3));
    pacer.send(state('d'));
    assert.deepEqual(sent, [progress(0.3), state('d')]);
  });
});

describe('the colours of a report', () => {
  it('are those that the extension contributes to the editor', () => {
    const read = (file: string): string => readFileSync(join(PROJECT, file), 'utf8');
    const contributed: { id: string; defaults: Record<string, string> }[] = JSON.parse(read('package.json')).contributes
      .colors;
    const expected = ['light', 'dark'].flatMap((theme) =>
      contributed.map(({ id, defaults }) => `${id.replace('.', '-')}: ${defaults[theme].toLowerCase()}`),
    );
    assert.deepEqual(read('webview/styles/report.css').match(/driftlab-\w+: #\w+/g), expected);
  });
});
