import type { Path } from '../core/problem';
import type { Range } from './diagnostic';
import { ScenarioDocument } from './document';

/** Where a path is written in a scenario's text. */
export function rangeOf(text: string, path: Path, onKey = false): Range {
  return new ScenarioDocument(text).rangeOf(path, onKey);
}
