import { InvalidArgumentError, type Command } from 'commander';
import { existsSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseDuration } from '../../core/duration';
import { ProblemError } from '../../core/problem';
import { fitScenario } from '../../fit';
import { accessFor, UsageError } from '../shell';

interface Options {
  out?: string;
  arm?: string;
  count?: string;
  of?: string;
  every?: number;
}

function durationMs(text: string): number {
  const ms = parseDuration(text);
  if (!ms) throw new InvalidArgumentError('Give a duration such as 15m or 1h.');
  return ms;
}

export function addFit(program: Command): void {
  program
    .command('fit')
    .description('write a scenario for the shop behind a log of impressions, or behind bucketed counts')
    .argument('<data>', 'a CSV, TSV or JSON Lines file')
    .option('--out <file>', 'write to this new file (default: standard output)')
    .option('--arm <column>', 'the column that names the arm')
    .option('--count <column>', 'the column of purchases or clicks')
    .option('--of <column>', 'the column of impressions, when a row is not just one')
    .option('--every <duration>', 'the length of a step', durationMs)
    .action(fit);
}

async function fit(file: string, { out, every, ...columns }: Options): Promise<void> {
  if (out !== undefined && existsSync(out))
    throw new UsageError(`${out}: error: This file exists. Give --out another name.`);
  const text = await fitScenario(resolve(file), accessFor(file), { ...columns, everyMs: every }).catch(
    (thrown: unknown) => {
      if (!(thrown instanceof ProblemError)) throw thrown;
      const { origin, message } = thrown.problem;
      throw new UsageError(`${file}:${origin?.line ?? 1}:1: error: ${message}`);
    },
  );
  if (out === undefined) return void process.stdout.write(text);
  writeFileSync(out, text, { flag: 'wx' });
  console.log(`Wrote ${out}. Edit its drift, then: driftlab run ${out}`);
}
