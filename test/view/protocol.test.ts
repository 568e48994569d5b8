import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { embedState, readEmbeddedState, type PanelState } from '../../src/protocol';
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
    const state: PanelState = { status: 'done', name: 'a', view };
    const json = embedState(state);
    assert.ok(!json.includes('<'));
    assert.deepEqual(readEmbeddedState(json), state);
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
