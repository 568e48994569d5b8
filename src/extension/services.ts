import type * as vscode from 'vscode';
import type { Diagnostics } from './diagnostics';
import type { Panels } from './panel/panels';
import type { RunService } from './run-service';
import type { SavedRuns } from './saved-runs';
import type { Backend } from './subjects/subject';
import type { WatchService } from './watch-service';

/** All that a command or a language feature works with. */
export interface Services extends Backend {
  context: vscode.ExtensionContext;
  diagnostics: Diagnostics;
  runs: RunService;
  saved: SavedRuns;
  watches: WatchService;
  panels: Panels;
}
