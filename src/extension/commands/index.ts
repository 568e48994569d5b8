import * as vscode from 'vscode';
import { reportFailure } from '../notify';
import type { Services } from '../services';
import { calibrate } from './calibrate';
import { exportCommand } from './export';
import { fitData } from './fit';
import { newScenario } from './new-scenario';
import { cancelRuns, runScenario } from './run';
import { compareRuns, deleteRuns, openRun } from './saved';
import { scanFile } from './scan';
import { clearCredentials, setCredentials } from './sign-in';
import { showWatch, stopWatching, watch } from './watch';

/** By the names in package.json, less `driftlab.`. */
const COMMANDS: Record<string, (services: Services, ...args: never[]) => unknown> = {
  run: runScenario,
  cancel: cancelRuns,
  newScenario,
  scan: scanFile,
  fit: fitData,
  calibrate,
  watch,
  showWatch,
  stopWatching,
  export: exportCommand,
  openRun,
  compareRuns,
  deleteRun: deleteRuns,
  setCredentials,
  clearCredentials,
};

export function registerCommands(services: Services): vscode.Disposable[] {
  return Object.entries(COMMANDS).map(([name, handler]) =>
    vscode.commands.registerCommand(`driftlab.${name}`, async (...args: never[]) => {
      try {
        return await handler(services, ...args);
      } catch (error) {
        return reportFailure(error);
      }
    }),
  );
}
