import { createHash, randomUUID } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { error, ProblemError } from '../core/problem';
import { decodeState, encodeState } from '../core/state';
import type { ScenarioInput } from '../runner/run';
import type { Spool } from '../sources/source';
import type { WatchOptions } from './api';
import type { IncidentLog } from './incidents';
import { lock } from './lock';
import type { Parcel } from './outbox';

const FORMAT = 1;

/**
 * What a watch keeps. Detectors' state is not part of it: the rows are, and going over them again gives that state
 * exactly, also after the scenario was edited.
 */
export interface WatchState extends IncidentLog {
  format: typeof FORMAT;
  /** Tells this watch's incidents from any other's. */
  id: string;
  parcels: Parcel[];
  journal?: JournalState;
}

export interface JournalState {
  /** Stands for the part of the scenario that decides what the rows are. */
  dataKey: string;
  /** The first rows of the journal's file, on which thresholds are calibrated. Its `file` is within the folder. */
  studied: Spool;
  mark: number;
  /** Rows whose events have been dealt with. */
  handled: number;
  /** Rows before this were history to the scenario as it is written now. */
  liveFrom: number;
  scenarioKey: string;
  /** The step of the last alarm dealt with, by metric. */
  heard: [metric: string, step: number][];
}

export function digest(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16);
}

/** One scenario's folder of saved state, held by one watch at a time. */
export class Saved {
  readonly state: WatchState;
  readonly release: () => void;
  private readonly folder: string;

  constructor({ file, access }: ScenarioInput, options: Pick<WatchOptions, 'stateFolder' | 'fresh'>) {
    const { stateFolder = join(dirname(file), '.driftlab', 'watch'), fresh } = options;
    const name = `${basename(file).replace(/[^\w.-]/g, '_')}-${digest(relative(stateFolder, file)).slice(0, 8)}`;
    // An untrusted workspace pages no one, so it needs no lasting state, and its links could lead a write anywhere.
    const passing = access.confinedTo !== undefined;
    this.folder = passing ? mkdtempSync(join(tmpdir(), 'driftlab-')) : resolve(stateFolder, name);
    try {
      mkdirSync(this.folder, { recursive: true });
    } catch (cause) {
      const message = `State cannot be kept in ${this.folder} (${(cause as NodeJS.ErrnoException).code}). Choose another folder with --state.`;
      throw new ProblemError(error('no-state-folder', [], message));
    }
    this.release = passing ? () => rmSync(this.folder, { recursive: true, force: true }) : lock(this.pathOf('lock'));
    try {
      writeFileSync(this.pathOf('.gitignore'), '*\n');
      this.state = (fresh ? undefined : this.read()) ?? {
        format: FORMAT,
        id: randomUUID(),
        parcels: [],
        alarms: [],
        breaches: [],
      };
    } catch (cause) {
      this.release();
      throw cause;
    }
  }

  pathOf(name: string): string {
    return join(this.folder, basename(name));
  }

  /** A path for a journal, which counts once `write` has named it. */
  newJournal(): string {
    return this.pathOf(`rows-${randomUUID()}`);
  }

  /** Whole or not at all. */
  write(): void {
    writeFileSync(this.pathOf('state.next'), encodeState(this.state), { flush: true });
    renameSync(this.pathOf('state.next'), this.pathOf('state.json'));
  }

  removeOldJournals(): void {
    for (const name of readdirSync(this.folder)) {
      if (name.startsWith('rows-') && name !== this.state.journal?.studied.file) rmSync(this.pathOf(name));
    }
  }

  private read(): WatchState | undefined {
    const file = this.pathOf('state.json');
    if (!existsSync(file)) return undefined;
    try {
      const state = decodeState<WatchState>(readFileSync(file, 'utf8'));
      if (state.format === FORMAT && (!state.journal || existsSync(this.pathOf(state.journal.studied.file))))
        return state;
    } catch {
      // Reported below.
    }
    const message = `The saved state in ${this.folder} is damaged, or from another version. Remove that folder to start afresh, and resolve its open pages by hand.`;
    throw new ProblemError(error('bad-watch-state', [], message));
  }
}
