import { join } from 'node:path';
import * as vscode from 'vscode';
import type { ExportKind } from '../../protocol';
import { folderOf, nameOf, stemOf } from '../documents';
import { offer, withProgress } from '../notify';
import { RunsItem } from '../runs-view';
import type { Services } from '../services';
import { Reopened } from '../subjects/saved';
import type { Subject } from '../subjects/subject';

const KINDS: { what: ExportKind; label: string; description: string }[] = [
  { what: 'report', label: 'Report', description: 'one HTML file with the charts' },
  { what: 'summary', label: 'Summary', description: 'each result with its interval' },
  { what: 'outcomes', label: 'Outcomes', description: 'a row for each replicate' },
  { what: 'steps', label: 'Steps', description: 'a row for each step of the first replicate' },
];

/** Exports a row of the Runs view, or the results that are in sight. */
export async function exportCommand(services: Services, item?: unknown): Promise<void> {
  const { panels, runs, saved } = services;
  const uri = vscode.window.activeTextEditor?.document.uri;
  const subject =
    item instanceof RunsItem
      ? new Reopened(services, await saved.load(item.runs[0].id))
      : [panels.active, ...panels.visible, uri && runs.find(uri)].find((candidate) => candidate?.run);
  if (!subject) return offer('There are no results to export. Run a scenario first.');
  const chosen = await vscode.window.showQuickPick(KINDS, { placeHolder: 'Export what?' });
  if (chosen) await exportResults(services, subject, { what: chosen.what, variant: 0, replicate: 0 });
}

export async function exportResults(
  { lab, credentials }: Services,
  subject: Subject,
  { what, variant, replicate }: { what: ExportKind; variant: number; replicate: number },
): Promise<void> {
  const { run, input } = subject;
  if (!run || !input) return offer('Only a finished run can be exported.');
  const filters: Filters = what === 'report' ? { HTML: ['html'] } : { CSV: ['csv'], JSON: ['json'] };
  const target = await askWhere(subject, what, filters);
  if (!target) return;
  const request = { what, variant, replicate, run, input: await credentials.grant(input), file: target.fsPath };
  await withProgress(`Writing ${nameOf(target)}`, ({ signal }) => lab.call('export', request, { signal }));
  offer(`Wrote ${nameOf(target)}.`, {
    Open: () =>
      what === 'report' && !vscode.env.remoteName
        ? vscode.env.openExternal(target)
        : vscode.commands.executeCommand('vscode.open', target),
  });
}

export async function saveChart(subject: Subject, { title, base64 }: { title: string; base64: string }): Promise<void> {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['chart'];
  const target = await askWhere(subject, words.join('-').slice(0, 60), { PNG: ['png'] });
  if (target) await vscode.workspace.fs.writeFile(target, Buffer.from(base64, 'base64'));
}

type Filters = Record<string, string[]>;

/** Suggests a name beside the scenario, of the first type. */
function askWhere(
  { uri = vscode.Uri.parse('untitled:runs') }: Subject,
  what: string,
  filters: Filters,
): Thenable<vscode.Uri | undefined> {
  const name = `${stemOf(uri)}-${what}.${Object.values(filters)[0][0]}`;
  return vscode.window.showSaveDialog({ defaultUri: vscode.Uri.file(join(folderOf(uri), name)), filters });
}
