import * as vscode from 'vscode';
import type { Services } from '../services';
import { Comparison, Reopened } from '../subjects/saved';
import type { Subject } from '../subjects/subject';

/** What a panel showed before the window was reloaded, from the runs that were saved. Nothing is run. */
export async function restoreSubject(services: Services, key: string): Promise<Subject | undefined> {
  const { runs, saved, watches } = services;
  const [kind, ...names] = key.split(' ');
  if (kind === 'watch') return watches.of(vscode.Uri.parse(names[0]));

  const all = (await saved.list()).filter(({ problem }) => !problem);
  if (kind === 'run' || kind === 'scan') {
    const experiment = runs.experiment(kind, vscode.Uri.parse(names[0]));
    const last = all.find(({ file }) => file === experiment.uri.fsPath);
    if (last) await experiment.restore(await saved.load(last.id));
    return experiment;
  }
  if (!names.every((name) => all.some(({ id }) => id === name))) return undefined;
  const loaded = await Promise.all(names.map((id) => saved.load(id)));
  return kind === 'saved' ? new Reopened(services, loaded[0]) : new Comparison(services, loaded);
}
