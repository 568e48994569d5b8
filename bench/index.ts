// Usage: npm run bench -- [TOPIC...] [--shared DIR] [--python PROGRAM]
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';

export interface Options {
  /** A folder with `baselines/` and `data/`, which are not part of the project. */
  shared?: string;
  /** A Python that has river and Vowpal Wabbit. */
  python?: string;
}

const TOPICS = ['loops', 'components', 'commands', 'scale', 'reading', 'api', 'editor', 'detection', 'regret'];

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    options: { shared: { type: 'string' }, python: { type: 'string' } },
    allowPositionals: true,
  });
  const unknown = positionals.find((topic) => !TOPICS.includes(topic));
  if (unknown) throw new Error(`There is no topic "${unknown}". The topics are: ${TOPICS.join(', ')}.`);
  const options: Options = { ...values, shared: values.shared && resolve(values.shared) };
  for (const topic of positionals.length > 0 ? positionals : TOPICS) {
    console.log(`\n## ${topic}\n`);
    await (await import(`./${topic}`)).run(options);
  }
}

main().catch((thrown: Error) => {
  console.error(thrown.message);
  process.exitCode = 1;
});
