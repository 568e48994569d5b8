import type { SavedRun } from '../../store';
import { compareState, reportState } from '../../store/report';
import { accessOf, isDataFile, stemOf } from '../documents';
import { uriOfFile } from '../saved-runs';
import { Subject, type Backend } from './subject';

/** A run as it was saved, whatever has become of its file. */
export class Reopened extends Subject {
  constructor(backend: Backend, run: SavedRun) {
    const uri = uriOfFile(run.file);
    super(backend, `saved ${run.id}`, `Saved: ${stemOf(uri)}`, uri);
    this.run = run;
    this.input = { text: run.text, file: run.file, access: accessOf(uri) };
    this.state = reportState(run);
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
    this.state = compareState(before, after);
  }
}
