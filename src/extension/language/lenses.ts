import * as vscode from 'vscode';
import type { Lens } from '../../language/lenses';
import type { VariantResult } from '../../results/result';
import type { Run } from '../../runner/run';
import { isScenario, SCENARIO_SELECTOR, toRange } from '../documents';
import type { Services } from '../services';

const SHOW_RESULTS = 'driftlab.showResults';

const ACTIONS: Record<Lens['action'], { command: string; icon: string; tooltip: string }> = {
  run: { command: 'driftlab.run', icon: '$(play) ', tooltip: 'Run the text as it is now' },
  calibrate: { command: 'driftlab.calibrate', icon: '$(target) ', tooltip: 'Write in the threshold for each budget' },
  watch: { command: 'driftlab.watch', icon: '$(eye) ', tooltip: 'Follow the data live, and send alerts' },
  result: { command: SHOW_RESULTS, icon: '', tooltip: 'Show the last results' },
};

export function registerLenses({ analysis, runs, panels }: Services): vscode.Disposable[] {
  const changed = new vscode.EventEmitter<void>();
  /** A run of one variant keeps what earlier runs of the same text and data found of the others. */
  const latest = new Map<string, Pick<Run, 'text' | 'dataDigest'> & { results: VariantResult[] }>();
  const remember = (uri: vscode.Uri): void => {
    const run = runs.find(uri)?.run;
    if (run === undefined) return;
    const { text, dataDigest, result } = run;
    const before = latest.get(uri.toString());
    const names = new Set(result.variants.map(({ name }) => name));
    const kept = before?.text === text && before.dataDigest === dataDigest ? before.results : [];
    // Events are most of a result, and it crosses to the analysis thread after each edit.
    const fresh = result.variants.map((variant, index) => (index === 0 ? variant : { ...variant, events: [] }));
    latest.set(uri.toString(), {
      text,
      dataDigest,
      results: [...kept.filter(({ name }) => !names.has(name)), ...fresh],
    });
  };

  const provider: vscode.CodeLensProvider = {
    onDidChangeCodeLenses: changed.event,
    async provideCodeLenses(document) {
      if (!isScenario(document)) return undefined;
      const { uri } = document;
      const [text, last] = [document.getText(), latest.get(uri.toString())];
      const lenses = await analysis.call('lenses', { text, results: last?.results ?? [] });
      const status = runs.find(uri)?.state.status;
      const stale = status === 'stale' || last?.text !== text;
      const links = lenses.map(({ range, action, title, variant }) => {
        const { command, icon, tooltip } = ACTIONS[action];
        const shown = action === 'result' && stale ? `$(history) Out of date: ${title}` : icon + title;
        return new vscode.CodeLens(toRange(range), { title: shown, command, tooltip, arguments: [uri, variant] });
      });
      if (status !== 'running' || links.length === 0) return links;
      const cancel = { title: '$(debug-stop) Cancel', command: 'driftlab.cancel' };
      return [new vscode.CodeLens(links[0].range, cancel), ...links.slice(1)];
    },
  };
  return [
    changed,
    runs.onDidChange((uri) => {
      remember(uri);
      changed.fire();
    }),
    vscode.commands.registerCommand(SHOW_RESULTS, (uri: vscode.Uri) => panels.show(runs.experiment('run', uri))),
    vscode.languages.registerCodeLensProvider(SCENARIO_SELECTOR, provider),
  ];
}
