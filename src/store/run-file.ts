import { createHash } from 'node:crypto';
import { open, readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { promisify } from 'node:util';
import { constants, gunzip, gzip } from 'node:zlib';
import { version } from '../../package.json';
import { countOf } from '../results/format';
import { headline } from '../results/headline';
import type { Run } from '../runner/run';
import { pack, unpack } from './packing';

export const RUN_EXTENSION = '.driftlab';

/** Raise it when a field of `Run` changes its meaning or becomes required, and have `readRun` upgrade the older ones. */
const FORMAT = 1;
const MOST_HEADER_BYTES = 65_536;
const MOST_LABEL_LENGTH = 200;
const FIGURES_LISTED = 3;

/** What a list shows of a run. */
export interface RunSummary {
  id: string;
  /** ISO 8601. */
  savedAt: string;
  name: string;
  file: string;
  /** The Driftlab version that ran it. */
  version: string;
  /** Its main figures in one line. */
  headline: string;
  /** Why it cannot be opened. It can still be deleted. */
  problem?: string;
}

export type SavedRun = Run & Pick<RunSummary, 'id' | 'savedAt' | 'version'>;

interface Header extends Omit<RunSummary, 'id' | 'problem'> {
  driftlabRun: number;
  /** The length of all that follows the header's line. */
  bytes: number;
}

/** The file is not a run that this version can open. */
export class UnreadableRun extends Error {}

function damaged(path: string): UnreadableRun {
  return new UnreadableRun(`${path} is damaged, or is not a saved run. Run its scenario again.`);
}

function headlineOf({ result: { variants } }: Run): string {
  const figures = headline(variants[0])
    .slice(0, FIGURES_LISTED)
    .map(({ label, value }) => `${label}: ${value}`);
  return [...(variants.length > 1 ? [countOf(variants.length, 'variant')] : []), ...figures].join(' · ');
}

/** Equal for runs that are the same in all but their time, so that a repeat takes the place of the first. */
function idOf({ file, text, fileDigests, result }: Run): string {
  const hash = createHash('sha256').update(JSON.stringify([version, file, text, fileDigests, result]));
  const words = result.name.toLowerCase().match(/[a-z0-9]+/g) ?? ['run'];
  return `${words.join('-').slice(0, 40)}-${hash.digest('hex').slice(0, 12)}`;
}

export async function encodeRun(run: Run): Promise<{ summary: RunSummary; content: Uint8Array[] }> {
  const { text, file, result, curves, traces, resolved, outcomes, dataDigest, fileDigests, diagnostics } = run;
  const parts = pack({ text, file, result, curves, traces, resolved, outcomes, dataDigest, fileDigests, diagnostics });
  const body = await promisify(gzip)(Buffer.concat(parts), { level: constants.Z_BEST_SPEED });
  const facts = {
    version,
    savedAt: new Date().toISOString(),
    name: result.name.slice(0, MOST_LABEL_LENGTH),
    file,
    headline: headlineOf(run).slice(0, MOST_LABEL_LENGTH),
  };
  const header: Header = { driftlabRun: FORMAT, ...facts, bytes: body.length };
  return { summary: { id: idOf(run), ...facts }, content: [Buffer.from(`${JSON.stringify(header)}\n`), body] };
}

/** `start` is the beginning of a file of `size` bytes. */
function parseHeader(path: string, start: Buffer, size: number): { summary: RunSummary; bodyAt: number } {
  const bodyAt = start.indexOf('\n') + 1;
  let header: Partial<Header>;
  try {
    header = { ...JSON.parse(start.toString('utf8', 0, bodyAt)) };
  } catch {
    throw damaged(path);
  }
  const { driftlabRun, bytes, savedAt, name, file, headline, version: made } = header;
  if (typeof driftlabRun === 'number' && driftlabRun > FORMAT) {
    throw new UnreadableRun(`${path} was saved by Driftlab ${made}, in a newer format. Update Driftlab to open it.`);
  }
  const facts = { version: made, savedAt, name, file, headline };
  const sound = Object.values(facts).every((fact) => typeof fact === 'string') && !Number.isNaN(Date.parse(savedAt!));
  if (!sound || driftlabRun !== FORMAT || bytes !== size - bodyAt) throw damaged(path);
  return { summary: { id: basename(path, RUN_EXTENSION), ...facts } as RunSummary, bodyAt };
}

/** Reads the first line alone. */
export async function readSummary(path: string): Promise<RunSummary> {
  const handle = await open(path);
  try {
    const { buffer, bytesRead } = await handle.read({ buffer: Buffer.allocUnsafe(MOST_HEADER_BYTES) });
    return parseHeader(path, buffer.subarray(0, bytesRead), (await handle.stat()).size).summary;
  } finally {
    await handle.close();
  }
}

export async function readRun(path: string): Promise<SavedRun> {
  const bytes = await readFile(path).catch((thrown: NodeJS.ErrnoException) => {
    throw thrown.code === 'ENOENT'
      ? new UnreadableRun(`${path} does not exist. The run may have been deleted.`)
      : thrown;
  });
  const { summary, bodyAt } = parseHeader(path, bytes, bytes.length);
  try {
    // gzip's own checksum finds any damage to the body.
    const run = unpack(await promisify(gunzip)(bytes.subarray(bodyAt))) as Run;
    const [curves, traces] = [run.curves.map((one) => one ?? undefined), run.traces.map((one) => one ?? undefined)];
    return { ...run, curves, traces, id: summary.id, savedAt: summary.savedAt, version: summary.version };
  } catch {
    throw damaged(path);
  }
}
