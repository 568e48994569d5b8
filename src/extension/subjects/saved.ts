import type { ComparedRun } from '../../protocol';
import type { SavedRun } from '../threads/pending';
import { accessOf, isDataFile, nameOf, stemOf } from '../documents';
import { uriOfFile } from '../saved-runs';
import { Subject, viewOf, type Backend } from './subject';

/** A run as it was saved, whatever has become of its file. */
export class Reopened extends Subject {
  constructor(backend: Backend, run: SavedRun) {
    const uri = uriOfFile(run.file);
    super(backend, `saved ${run.id}`, `Saved: ${stemOf(uri)}`, uri);
    this.run = run;
    this.input = { text: run.text, file: run.file, access: accessOf(uri) };
    this.state = { status: 'done', name: nameOf(uri), view: viewOf(run), savedAt: run.savedAt };
  }

  override get scanned(): boolean {
    return isDataFile(this.uri!);
  }
}

/** What changed between two saved runs, given in either order. */
export class Comparison extends Subject {
  constructor(backend: Backend, runs: SavedRun[]) {
    const [before, after] = runs.toSorted((a, b) => a.savedAt.localeCompare(b.savedAt));
    super(backend, `compare ${before.id} ${after.id}`, `Compare: ${stemOf(uriOfFile(after.file))}`);
    this.state = { status: 'compare', before: compared(before), after: compared(after) };
  }
}

function compared(run: SavedRun): ComparedRun {
  const { savedAt, text, version, dataDigest } = run;
  return { savedAt, text, version, dataDigest, view: viewOf(run) };
}
