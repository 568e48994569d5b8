import * as vscode from 'vscode';
import type { LiveView } from '../protocol';
import { nameOf } from './documents';
import type { Live } from './subjects/live';

interface Status {
  icon: string;
  text: string;
  details?: string[];
  colour?: 'error' | 'warning';
}

/** One quiet place for a watch's state, in place of a notification for each event. A click opens its dashboard. */
export class WatchStatus implements vscode.Disposable {
  private readonly item: vscode.StatusBarItem;
  private shown = '';

  constructor(private readonly live: Live) {
    this.item = vscode.window.createStatusBarItem(live.key, vscode.StatusBarAlignment.Left);
    this.item.name = live.title;
    this.item.command = { command: 'driftlab.showWatch', title: 'Show the dashboard', arguments: [live.uri] };
    live.onDidChange(() => this.update());
  }

  dispose(): void {
    this.item.dispose();
  }

  private update(): void {
    const { item, live } = this;
    const status = statusOf(live);
    if (JSON.stringify(status) === this.shown) return;
    this.shown = JSON.stringify(status);
    if (!status) return item.hide();
    item.text = `$(${status.icon}) Driftlab: ${status.text}`;
    item.tooltip = [nameOf(live.uri), ...(status.details ?? [])].join('\n');
    item.backgroundColor = status.colour && new vscode.ThemeColor(`statusBarItem.${status.colour}Background`);
    item.show();
  }
}

function statusOf({ state, view, active }: Live): Status | undefined {
  if (state.status === 'failed') {
    const details = state.failures.map(({ message }) => message);
    return { icon: 'error', text: 'watch failed', details, colour: 'error' };
  }
  if (!active) return undefined;
  return view ? liveStatus(view) : { icon: 'loading~spin', text: 'reading history' };
}

function liveStatus({ status, reason, openAlarms, breaches, fallback, warnings, speed }: LiveView): Status {
  const details = [
    ...openAlarms.map(({ metric, direction }) => `${metric} went ${direction}`),
    ...breaches.map(({ guardrail }) => `${guardrail} is breached`),
    ...(reason ? [reason] : []),
    ...warnings,
  ];
  const alarms = openAlarms.length + breaches.length;
  // A simulation's alarms are no cause for alarm.
  if (speed !== undefined) return { icon: 'eye', text: status === 'paused' ? 'paused' : 'playing', details };
  if (alarms > 0)
    return { icon: 'bell-dot', text: `${alarms} open alarm${alarms > 1 ? 's' : ''}`, details, colour: 'error' };
  if (status === 'no-data') return { icon: 'debug-disconnect', text: 'no data', details, colour: 'warning' };
  if (warnings.length > 0) return { icon: 'warning', text: 'watching', details, colour: 'warning' };
  return { icon: 'eye', text: fallback ? 'in fallback' : 'watching', details };
}
