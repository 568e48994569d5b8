import * as vscode from 'vscode';
import { countOf } from '../../results/format';
import { InvalidScenario } from '../../runner/run';
import type { FoundThreshold } from '../../runner/threshold-writing';
import { inputOf, nameOf } from '../documents';
import { offer, withProgress } from '../notify';
import type { Services } from '../services';
import { showScenario } from './files';
import { scenarioTarget } from './targets';

const UNWRITTEN = 'A budget stays where its threshold differs along a sweep, or its detector is a YAML alias.';

/** Writes each detector's threshold into the document, as one edit that can be undone. */
export async function calibrate(services: Services, target?: unknown): Promise<void> {
  const { lab, credentials, diagnostics } = services;
  const uri = await scenarioTarget(services, target);
  if (!uri) return;
  const document = await vscode.workspace.openTextDocument(uri);
  const input = await credentials.grant(inputOf(document));
  const { thresholds, edits } = await withProgress(`Calibrating ${nameOf(uri)}`, (options) =>
    lab.call('calibrate', input, options),
  ).catch((error: unknown) => {
    if (error instanceof InvalidScenario) diagnostics.report(uri, input.text, error.diagnostics);
    throw error;
  });

  if (thresholds.length === 0) {
    return offer('There is nothing to calibrate. Give a detector "falseAlarmEvery" in place of "threshold".');
  }
  if (edits.length === 0) return offer(`Nothing was written. ${UNWRITTEN}`);
  if (document.getText() !== input.text) {
    return offer(`${nameOf(uri)} was edited meanwhile, so its thresholds were not written.`, {
      'Calibrate Again': () => vscode.commands.executeCommand('driftlab.calibrate', uri),
    });
  }
  const edit = new vscode.WorkspaceEdit();
  for (const { start, end, text } of edits) {
    edit.replace(uri, new vscode.Range(document.positionAt(start), document.positionAt(end)), text);
  }
  if (!(await vscode.workspace.applyEdit(edit))) throw new Error(`${nameOf(uri)} could not be edited.`);
  await showScenario(uri);
  const rest = thresholds.every(({ written }) => written) ? '' : ` ${UNWRITTEN}`;
  offer(`Calibrated ${nameOf(uri)}: ${describe(thresholds.filter(({ written }) => written))}.${rest}`, {
    Run: () => vscode.commands.executeCommand('driftlab.run', uri),
  });
}

function describe(thresholds: FoundThreshold[]): string {
  if (thresholds.length > 1) return `${countOf(thresholds.length, 'threshold')} found`;
  const [{ detector, threshold, budget }] = thresholds;
  return `${detector} alarms at ${threshold}, for one false alarm in ${countOf(budget.falseAlarmEvery, 'step')}`;
}
