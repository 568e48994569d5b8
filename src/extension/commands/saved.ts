import * as vscode from 'vscode';
import type { RunSummary } from '../../store';
import { nameOf } from '../documents';
import { offer } from '../notify';
import { RunsItem } from '../runs-view';
import { describeTime, uriOfFile } from '../saved-runs';
import type { Services } from '../services';
import { Comparison, Reopened } from '../subjects/saved';

export async function openRun(services: Services, given?: unknown): Promise<void> {
  const { saved, panels } = services;
  const id = typeof given === 'string' ? given : (await pickRun(await saved.list(), 'Open which run?'))?.id;
  if (id) panels.show(new Reopened(services, await saved.load(id)));
}

/** Compares the two runs that are selected in the view, or asks for those that are missing. */
export async function compareRuns(services: Services, item?: unknown, selection?: unknown): Promise<void> {
  const { saved, panels } = services;
  const all = await saved.list();
  if (all.length < 2) return offer('There must be two runs to compare. Change a scenario and run it again.');
  const given = runsOf(item, selection);
  const first = given[0] ?? (await pickRun(all, 'Compare which run?'));
  if (!first) return;
  const sameFileFirst = all
    .filter(({ id }) => id !== first.id)
    .sort((a, b) => Number(b.file === first.file) - Number(a.file === first.file));
  const second = given.length === 2 ? given[1] : await pickRun(sameFileFirst, 'Compare it with which run?');
  if (second) panels.show(new Comparison(services, await Promise.all([first, second].map(({ id }) => saved.load(id)))));
}

export async function deleteRuns({ saved }: Services, item?: unknown, selection?: unknown): Promise<void> {
  const runs = runsOf(item, selection);
  if (runs.length === 0) {
    const chosen = await pickRun(await saved.list(), 'Delete which run?');
    if (!chosen) return;
    runs.push(chosen);
  }
  const ids = [...new Set(runs.map(({ id }) => id))];
  const what = ids.length > 1 ? `${ids.length} runs` : `the run of ${describeTime(runs[0].savedAt)}`;
  const options = { modal: true, detail: 'This cannot be undone. Scenario files are not touched.' };
  if (await vscode.window.showWarningMessage(`Delete ${what}?`, options, 'Delete')) await saved.delete(ids);
}

/** A view calls a command with the row that was clicked and, where that is one of several selected, with those. */
function runsOf(item: unknown, selection: unknown): RunSummary[] {
  const rows: unknown[] = Array.isArray(selection) ? selection : [item];
  return rows.flatMap((row) => (row instanceof RunsItem ? row.runs : []));
}

async function pickRun(runs: RunSummary[], placeHolder: string): Promise<RunSummary | undefined> {
  if (runs.length === 0) return void offer('No run is saved yet. Each is, as it finishes.');
  const items = runs.map((run) => ({
    label: nameOf(uriOfFile(run.file)),
    description: describeTime(run.savedAt),
    detail: run.headline,
    run,
  }));
  return (await vscode.window.showQuickPick(items, { placeHolder, matchOnDescription: true }))?.run;
}
