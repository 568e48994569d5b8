import type { RunResult } from '../results/result';
import { analyse } from '../scenario/analyse';
import type { Diagnostic } from '../scenario/diagnostic';
import { readSource } from './scenario-source';
import { withThreads } from './threads';
import type { Options, ScenarioSource } from './types';

/** What `driftlab run --json` prints. A failed expectation is in the result, and is not thrown. */
export async function run(scenario: ScenarioSource, options: Options = {}): Promise<RunResult> {
  const { refuse, ...input } = await readSource(scenario, options);
  const { variant, signal, onProgress } = options;
  const done = withThreads(options, (lab) => lab.run(input, { variant, signal, onProgress, charts: false }));
  return JSON.parse(JSON.stringify((await done.catch(refuse)).result)) as RunResult;
}

/** The errors and warnings that the editor would show. */
export async function check(scenario: ScenarioSource, options: Pick<Options, 'folder'> = {}): Promise<Diagnostic[]> {
  const { text, access } = await readSource(scenario, options);
  return (await analyse(text, access)).diagnostics;
}
