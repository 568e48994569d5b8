import * as vscode from 'vscode';
import { InvalidScenario, type Run } from '../runner/run';
import type { Diagnostics } from './diagnostics';
import { nameOf } from './documents';
import { messageOf } from './log';
import { describeProgress, plain, reportFailure } from './notify';
import type { SavedRuns } from './saved-runs';
import { Experiment, experimentKey, type ExperimentKind, type StartOptions } from './subjects/experiment';
import type { Backend } from './subjects/subject';

/** Owns every scenario's and every scan's latest run. Panels, CodeLens and the Test Explorer look on. */
export class RunService implements vscode.Disposable {
  private readonly experiments = new Map<string, Experiment>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  /** A run of this document began, ended or went stale. */
  readonly onDidChange = this.changed.event;
  private readonly edits = vscode.workspace.onDidChangeTextDocument(({ document }) =>
    this.find(document.uri)?.textChanged(document.getText()),
  );

  constructor(
    private readonly backend: Backend,
    private readonly diagnostics: Diagnostics,
    private readonly saved: SavedRuns,
  ) {}

  get running(): Experiment[] {
    return [...this.experiments.values()].filter(({ state }) => state.status === 'running');
  }

  /** Its `run` is the last result, and `state.status` says whether that is still current. */
  find(uri: vscode.Uri): Experiment | undefined {
    return this.experiments.get(experimentKey('run', uri));
  }

  experiment(kind: ExperimentKind, uri: vscode.Uri): Experiment {
    const known = this.experiments.get(experimentKey(kind, uri));
    if (known) return known;
    const experiment = new Experiment(this.backend, kind, uri);
    this.experiments.set(experiment.key, experiment);
    let { status } = experiment.state;
    experiment.onDidChange(() => {
      if (status === experiment.state.status) return;
      status = experiment.state.status;
      void vscode.commands.executeCommand('setContext', 'driftlab.running', this.running.length > 0);
      this.changed.fire(uri);
    });
    return experiment;
  }

  /** Runs a scenario as it stands, saved or not, and opens no panel. Throws `InvalidScenario`, or an `AbortError`. */
  async run(uri: vscode.Uri, options?: StartOptions): Promise<Run> {
    const experiment = this.experiment('run', uri);
    try {
      const run = await this.start(experiment, options);
      this.diagnostics.report(uri, run.text, run.diagnostics);
      return run;
    } catch (error) {
      if (error instanceof InvalidScenario) this.diagnostics.report(uri, experiment.input!.text, error.diagnostics);
      throw error;
    }
  }

  scan(uri: vscode.Uri): Promise<Run> {
    return this.start(this.experiment('scan', uri));
  }

  dispose(): void {
    vscode.Disposable.from(...this.experiments.values(), this.edits, this.changed).dispose();
  }

  private async start(experiment: Experiment, options?: StartOptions): Promise<Run> {
    const title = plain(nameOf(experiment.uri));
    const run = await vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title }, (indicator) => {
      const listener = experiment.onDidChange((message) => {
        if (message.type === 'progress') indicator.report({ message: describeProgress(message.progress) });
      });
      return experiment.start(options).finally(() => listener.dispose());
    });
    this.saved.save(run).catch((error) => reportFailure(new Error(`The run was not saved. ${messageOf(error)}`)));
    return run;
  }
}
