import * as vscode from 'vscode';
import type { ColumnChoices } from '../../fit/roles';
import { accessOf, nameOf } from '../documents';
import { offer, withProgress } from '../notify';
import type { Services } from '../services';
import type { Role } from '../threads/fitting';
import { createScenarioBeside } from './files';
import { dataTarget } from './targets';

const QUESTIONS: Record<Role, string> = {
  count: 'Which column counts purchases or clicks?',
  of: 'Which column counts the impressions that they came from?',
  arm: 'Which column names the arm?',
};

/** Writes a simulation of the shop behind a data file, and asks for any column that cannot be told by its name. */
export async function fitData({ lab }: Services, target?: unknown): Promise<vscode.Uri | undefined> {
  const data = await dataTarget(target);
  if (!data) return undefined;
  const columns: ColumnChoices = {};
  const request = { file: data.fsPath, access: accessOf(data), columns };
  for (;;) {
    const outcome = await withProgress(`Reading ${nameOf(data)}`, ({ signal }) => lab.call('fit', request, { signal }));
    if ('text' in outcome) {
      const uri = await createScenarioBeside(data, outcome.text);
      offer(`Created ${nameOf(uri)}. Edit its drift to the incident that you fear, then run it.`, {
        Run: () => vscode.commands.executeCommand('driftlab.run', uri),
      });
      return uri;
    }
    for (const { role, among } of outcome.ask) {
      const options = { title: nameOf(data), placeHolder: QUESTIONS[role], ignoreFocusOut: true };
      columns[role] = await vscode.window.showQuickPick(among, options);
      if (columns[role] === undefined) return undefined;
    }
  }
}
