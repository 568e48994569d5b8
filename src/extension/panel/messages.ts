import * as vscode from 'vscode';
import type { HostMessage, ViewMessage } from '../../protocol';
import { exportResults, saveChart } from '../commands/export';
import { runScenario } from '../commands/run';
import { saveScan, scanFile } from '../commands/scan';
import { watch } from '../commands/watch';
import { messageOf } from '../log';
import type { Services } from '../services';
import { Experiment } from '../subjects/experiment';
import { Live } from '../subjects/live';
import type { Subject } from '../subjects/subject';
import { revealFailure, revealPath } from './reveal';

/** Does what a panel's view asks for. */
export async function handleMessage(
  services: Services,
  message: ViewMessage,
  subject: Subject,
  reply: (message: HostMessage) => void,
): Promise<unknown> {
  switch (message.type) {
    case 'run':
      if (subject instanceof Live) return watch(services, subject.uri);
      if (subject.scanned) return scanFile(services, subject.uri);
      return runScenario(services, subject.uri, subject instanceof Experiment ? subject.variant : undefined);
    case 'cancel':
      return subject.cancel();
    case 'new-scenario':
      return vscode.commands.executeCommand('driftlab.newScenario');
    case 'scan':
      return scanFile(services);
    case 'save-scenario':
      return saveScan(services, subject.uri!);
    case 'trace': {
      const { id, variant, replicate, from, to } = message;
      return subject.trace({ variant, replicate, from, to }).then(
        (trace) => reply({ type: 'trace', id, trace }),
        (error) => reply({ type: 'trace-failed', id, message: messageOf(error) }),
      );
    }
    case 'reveal':
      return revealPath(services, subject, message.variant, message.path);
    case 'reveal-failure':
      return revealFailure(subject, message.index);
    case 'export':
      return exportResults(services, subject, message);
    case 'save-png':
      return saveChart(subject, message);
    case 'live':
      return subject instanceof Live && subject.control(message.control);
  }
}
