import { stat } from 'node:fs/promises';
import * as vscode from 'vscode';
import { viewOf, type Progress, type RunView } from '../../results/series';
import type { Run, ScenarioInput } from '../../runner/run';
import type { SavedRun } from '../../store';
import { accessOf, inputOf, nameOf, stemOf } from '../documents';
import { FileWatch } from '../file-watch';
import { log } from '../log';
import { failuresOf } from './failures';
import { Subject, type Backend } from './subject';

export type ExperimentKind = 'run' | 'scan';

export interface StartOptions {
  /** Run only the variants of this name. */
  variant?: string;
  signal?: AbortSignal;
}

export function experimentKey(kind: ExperimentKind, uri: vscode.Uri): string {
  return `${kind} ${uri}`;
}

/** The runs of one scenario, or the scans of one data file. A new one takes over from the one under way. */
export class Experiment extends Subject {
  declare readonly uri: vscode.Uri;
  /** What the last run was limited to. */
  variant?: string;
  private current?: AbortController;
  private edited = false;
  private filesChanged = false;
  private readonly files = new FileWatch(() => {
    this.filesChanged = true;
    this.showFreshness();
  });

  constructor(
    backend: Backend,
    readonly kind: ExperimentKind,
    uri: vscode.Uri,
  ) {
    super(backend, experimentKey(kind, uri), `${kind === 'scan' ? 'Scan' : 'Results'}: ${stemOf(uri)}`, uri);
  }

  /** Whatever happens shows in `state`; the promise also rejects on a failure or a cancellation. */
  async start({ variant, signal: outer }: StartOptions = {}): Promise<Run> {
    this.cancel();
    const controller = (this.current = new AbortController());
    const signal = outer ? AbortSignal.any([outer, controller.signal]) : controller.signal;
    const { lab, credentials } = this.backend;
    const name = nameOf(this.uri);
    const scan = this.scanned;
    let shown: { progress?: Progress; view?: RunView } = {};
    const onEvent = (event: typeof shown): void => {
      shown = { ...shown, ...event };
      const { progress } = event;
      this.show({ status: 'running', name, scan, ...shown }, progress && { type: 'progress', progress });
    };

    this.variant = variant;
    this.edited = this.filesChanged = false;
    onEvent({});
    try {
      const input = await this.readInput(signal);
      signal.throwIfAborted();
      this.input = input;
      this.watchFiles(input).catch(log.error);
      const run = await lab.call('run', { input: await credentials.grant(input), variant }, { signal, onEvent });
      this.finish(run);
      return run;
    } catch (error) {
      if (this.current !== controller) throw error;
      if (signal.aborted) this.show({ status: 'cancelled', name, view: shown.view });
      else this.show({ status: 'failed', name, failures: failuresOf(error, scan ? undefined : this.uri.fsPath) });
      throw error;
    }
  }

  /** Shows a run from before the window was reloaded, unless there has been a newer one. */
  async restore(run: SavedRun): Promise<void> {
    const input = { text: run.text, file: run.file, access: accessOf(this.uri) };
    const files = await this.watchFiles(input);
    const text = this.scanned
      ? run.text
      : await this.readInput().then(
          ({ text }) => text,
          () => undefined,
        );
    const changedAt = await Promise.all(
      files.map((file) =>
        stat(file).then(
          ({ mtimeMs }) => mtimeMs,
          () => Infinity,
        ),
      ),
    );
    if (this.current) return;
    this.input = input;
    this.edited = text !== run.text;
    this.filesChanged = changedAt.some((time) => time > Date.parse(run.savedAt));
    this.finish(run);
  }

  /** Undoing an edit makes the result current again. */
  textChanged(text: string): void {
    this.edited = text !== this.input?.text;
    this.showFreshness();
  }

  override cancel(): void {
    this.current?.abort();
  }

  override dispose(): void {
    super.dispose();
    this.files.dispose();
  }

  override get scanned(): boolean {
    return this.kind === 'scan';
  }

  private async readInput(signal?: AbortSignal): Promise<ScenarioInput> {
    if (this.kind === 'run') return inputOf(await vscode.workspace.openTextDocument(this.uri));
    return this.backend.lab.call('scanInput', { file: this.uri.fsPath, access: accessOf(this.uri) }, { signal });
  }

  private async watchFiles(input: ScenarioInput): Promise<string[]> {
    const files = await this.backend.analysis.call('namedFiles', input);
    this.files.watch(files);
    return files;
  }

  private finish(run: Run): void {
    this.run = run;
    this.show({ status: this.freshness, name: nameOf(this.uri), scan: this.scanned, view: viewOf(run) });
  }

  private get freshness(): 'done' | 'stale' {
    return this.edited || this.filesChanged ? 'stale' : 'done';
  }

  private showFreshness(): void {
    const { state, freshness: status } = this;
    if ((state.status === 'done' || state.status === 'stale') && state.status !== status) {
      this.show({ ...state, status });
    }
  }
}
