import * as vscode from 'vscode';
import type { Expected } from '../../language/outline';
import { formatNumber } from '../../results/format';
import { InvalidScenario, type Run } from '../../runner/run';
import type { Diagnostic } from '../../scenario/diagnostic';
import { startsWith } from '../../scenario/tree';
import { toRange } from '../documents';
import { isCancellation, messageOf } from '../log';
import type { Services } from '../services';

export interface Test {
  item: vscode.TestItem;
  expected: Expected;
}

/** Runs each scenario once, one after another, since each takes all the cores. */
export async function runTests(
  { runs }: Services,
  report: vscode.TestRun,
  tests: readonly Test[],
  token: vscode.CancellationToken,
): Promise<void> {
  const controller = new AbortController();
  token.onCancellationRequested(() => controller.abort());
  for (const { item } of tests) report.enqueued(item);
  for (const uri of new Set(tests.map(({ item }) => item.parent?.uri))) {
    if (uri === undefined || token.isCancellationRequested) continue;
    const ofFile = tests.filter(({ item }) => item.parent?.uri === uri);
    const variants = new Set(ofFile.map(({ expected }) => expected.variant));
    for (const { item } of ofFile) report.started(item);
    try {
      const variant = variants.size === 1 ? ofFile[0].expected.variant : undefined;
      const run = await runs.run(uri, { variant, signal: controller.signal });
      for (const test of ofFile) judge(report, test, run);
    } catch (error) {
      const faults =
        error instanceof InvalidScenario ? error.diagnostics.filter(({ severity }) => severity === 'error') : [];
      const messages =
        faults.length > 0 ? faults.map((fault) => located(uri, fault)) : new vscode.TestMessage(messageOf(error));
      for (const { item } of ofFile) {
        if (isCancellation(error)) report.skipped(item);
        else report.errored(item, messages);
      }
    }
  }
  report.end();
}

function judge(report: vscode.TestRun, { item, expected }: Test, { result, diagnostics }: Run): void {
  const lines = result.variants
    .filter(({ name }) => name === (expected.variant ?? name))
    .flatMap(({ label, expectations }) =>
      expectations
        .filter(({ path }) => path === expected.name)
        .map(({ path, measured }) => `${path} is ${formatNumber(measured, 5)} in ${label}\r\n`),
    );
  report.appendOutput(lines.join(''), undefined, item);
  const failures = diagnostics.filter(
    ({ code, path }) => code === 'expectation-failed' && startsWith(path, expected.path),
  );
  if (failures.length === 0) report.passed(item);
  else
    report.failed(
      item,
      failures.map((failure) => located(item.uri!, failure)),
    );
}

function located(uri: vscode.Uri, { message, range }: Diagnostic): vscode.TestMessage {
  return Object.assign(new vscode.TestMessage(message), { location: new vscode.Location(uri, toRange(range)) });
}
