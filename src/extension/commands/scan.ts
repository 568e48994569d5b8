import * as vscode from 'vscode';
import type { RunResult } from '../../results/result';
import { accessOf, nameOf } from '../documents';
import { offer } from '../notify';
import type { Services } from '../services';
import { createScenarioBeside } from './files';
import { dataTarget } from './targets';

export async function scanFile({ runs, panels }: Services, target?: unknown): Promise<RunResult | undefined> {
  const uri = await dataTarget(target);
  if (!uri) return undefined;
  const scanning = runs.scan(uri);
  panels.show(runs.experiment('scan', uri));
  return (await scanning.catch(() => undefined))?.result;
}

/** Turns a scan into a scenario file, which can be tuned, calibrated and watched. */
export async function saveScan({ lab }: Services, data: vscode.Uri): Promise<vscode.Uri> {
  const { text } = await lab.call('scanInput', { file: data.fsPath, access: accessOf(data) });
  const uri = await createScenarioBeside(data, text);
  offer(`Saved ${nameOf(uri)}. Set falseAlarmEvery to how seldom you may be paged for nothing, then calibrate.`, {
    Calibrate: () => vscode.commands.executeCommand('driftlab.calibrate', uri),
    Watch: () => vscode.commands.executeCommand('driftlab.watch', uri),
  });
  return uri;
}
