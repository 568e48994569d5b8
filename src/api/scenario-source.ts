import { readFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { stringify } from 'yaml';
import { InvalidScenario, type ScenarioInput } from '../runner/run';
import { credentialsFromEnvironment } from '../sources/credentials';
import { ScenarioError } from './errors';
import type { Options, ScenarioSource } from './types';

export interface GivenScenario extends ScenarioInput {
  /** Words what is wrong with it as a `ScenarioError`, and throws any other fault as it is. */
  refuse(thrown: unknown): never;
}

export async function readSource(source: ScenarioSource, { folder }: Options): Promise<GivenScenario> {
  const isPath = typeof source === 'string';
  if (isPath ? source.includes('\n') : typeof source !== 'object' || source === null) {
    throw new TypeError('Give the path of a scenario file, { text } with its text, or an object with its keys.');
  }
  const written = isPath ? new TextDecoder().decode(await readFile(source)) : source.text;
  const file = isPath ? source : 'scenario';
  return {
    text: typeof written === 'string' ? written : stringify(source, { aliasDuplicateObjects: false }),
    file,
    access: { folder: resolve(folder ?? dirname(file)), credentials: credentialsFromEnvironment(process.env) },
    refuse(thrown) {
      if (!(thrown instanceof InvalidScenario)) throw thrown;
      throw new ScenarioError(thrown.diagnostics, typeof written === 'string' ? file : undefined);
    },
  };
}
