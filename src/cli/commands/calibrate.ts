import type { Command } from 'commander';
import { chmodSync, readFileSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { countOf, describeBudget } from '../../results/format';
import { applyEdits } from '../../scenario/threshold-edits';
import { withProgress } from '../progress-bar';
import { unlessInvalid } from '../run-input';
import { positiveInteger, printJson, readScenario, UsageError, withLab } from '../shell';
import { printable, table } from '../table';

interface Options {
  json?: boolean;
  write?: boolean;
  workers?: number;
}

export function addCalibrate(program: Command): void {
  program
    .command('calibrate')
    .description('find each detector’s threshold for its false-alarm budget')
    .argument('<file>', 'a scenario file')
    .option('--write', 'put the thresholds into the file, keeping its comments')
    .option('--json', 'print the thresholds as JSON')
    .option('--workers <n>', 'threads to use (default: one for each core)', positiveInteger)
    .action(calibrate);
}

async function calibrate(file: string, { json, write, workers }: Options): Promise<void> {
  const input = readScenario(file);
  const original = readFileSync(file);
  await withLab({ workers }, async (lab, signal) => {
    const found = await unlessInvalid(file, () =>
      withProgress((onProgress) => lab.calibrate(input, { signal, onProgress })),
    );
    if (found === undefined) return;
    const { thresholds, edits } = found;
    if (write && edits.length > 0) rewrite(file, original, applyEdits(input.text, edits));
    if (json)
      return printJson({
        thresholds: thresholds.map((each) => ({ ...each, written: Boolean(write) && each.written })),
      });
    if (thresholds.length === 0)
      return console.log('Nothing to calibrate: no detector has a budget. Replace a "threshold" by "falseAlarmEvery".');
    const several = new Set(thresholds.map(({ variant }) => variant)).size > 1;
    const rows = thresholds.map(({ variant, detector, threshold, budget, stepMs }) => [
      ...(several ? [variant] : []),
      detector,
      String(threshold),
      describeBudget(budget, stepMs),
    ]);
    console.log(
      printable(table([[...(several ? ['Variant'] : []), 'Detector', 'Threshold', 'Budget'], ...rows]).join('\n')),
    );
    if (!write) return;
    console.log(`\nWrote ${countOf(edits.length, 'threshold')} to ${file}.`);
    if (thresholds.some(({ written }) => !written))
      console.log('Budgets stay where the threshold differs along a sweep, or the detector is a YAML alias.');
  });
}

/** Whole or not at all, and only over the very text that was calibrated. */
function rewrite(file: string, original: Buffer, text: string): void {
  if (!readFileSync(file).equals(original))
    throw new UsageError(
      `${file}: error: The file changed during calibration, so nothing was written. Run this again.`,
    );
  const decoded = original.toString();
  if (!Buffer.from(decoded).equals(original))
    throw new UsageError(`${file}: error: The file is not UTF-8, and writing would damage it. Save it as UTF-8.`);
  const target = realpathSync(file);
  const draft = `${target}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, (decoded.startsWith('\uFEFF') ? '\uFEFF' : '') + text);
    chmodSync(draft, statSync(target).mode);
    renameSync(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}
