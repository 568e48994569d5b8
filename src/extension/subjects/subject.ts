import * as vscode from 'vscode';
import type { HostMessage, PanelState } from '../../protocol';
import type { Trace } from '../../results/series';
import type { Run, ScenarioInput, TraceRequest } from '../../runner/run';
import type { CredentialStore } from '../credentials';
import type { AnalysisMethods } from '../threads/analysis';
import type { LabMethods } from '../threads/lab';
import type { LabSettings } from '../threads/open-lab';
import type { Thread } from '../threads/thread';

/** What a subject needs to do its work. */
export interface Backend {
  settings: LabSettings;
  analysis: Thread<AnalysisMethods>;
  lab: Thread<LabMethods>;
  credentials: CredentialStore;
}

/** Something that a panel can show. It lives apart from any panel, which may be hidden, closed or not yet open. */
export abstract class Subject implements vscode.Disposable {
  state: PanelState = { status: 'empty' };
  /** The scenario behind what is on show. */
  input?: ScenarioInput;
  /** The last finished run. */
  run?: Run;
  private readonly changed = new vscode.EventEmitter<HostMessage>();
  readonly onDidChange = this.changed.event;

  constructor(
    protected readonly backend: Backend,
    /** Enough to make the subject again after a reload of the window. */
    readonly key: string,
    readonly title: string,
    /** The scenario's document, or the file that was scanned. */
    readonly uri?: vscode.Uri,
  ) {}

  /** Whether `uri` is a data file, whose scenario is in no file. */
  get scanned(): boolean {
    return false;
  }

  /** Brings a panel up to date. */
  get message(): HostMessage {
    return { type: 'state', state: this.state, key: this.key };
  }

  /** A run of one variant numbers it 0, so only its label says which of the file's it is. */
  labelOf(variant: number): string | undefined {
    return 'view' in this.state ? this.state.view?.result.variants[variant]?.label : undefined;
  }

  async trace(request: TraceRequest): Promise<Trace> {
    if (!this.input) throw new Error('Run the scenario first.');
    const input = await this.backend.credentials.grant(this.input);
    return this.backend.lab.call('trace', { input, request: { ...request, label: this.labelOf(request.variant) } });
  }

  /** Stops the work under way, if any. */
  cancel(): void {}

  panelClosed(): void {
    this.cancel();
  }

  dispose(): void {
    this.cancel();
    this.changed.dispose();
  }

  protected show(state: PanelState, message?: HostMessage): void {
    this.state = state;
    this.changed.fire(message ?? this.message);
  }
}
