import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { reportHtml, type ComparedRun, type PanelState } from '../protocol';
import { viewOf } from '../results/series';
import type { Run } from '../runner/run';
import type { SavedRun } from './run-file';

function compared(run: SavedRun): ComparedRun {
  const { savedAt, text, version, dataDigest } = run;
  return { savedAt, text, version, dataDigest, view: viewOf(run) };
}

export function compareState(before: SavedRun, after: SavedRun): PanelState {
  return { status: 'compare', before: compared(before), after: compared(after) };
}

export function reportState(run: Run & Partial<SavedRun>): PanelState {
  return { status: 'done', name: basename(run.file), view: viewOf(run), savedAt: run.savedAt };
}

/** `assetsFolder` holds the view's bundled script and styles. */
export async function* reportText(title: string, state: PanelState, assetsFolder: string): AsyncGenerator<string> {
  const [script, style] = await Promise.all(
    ['webview.js', 'webview.css'].map((name) => readFile(join(assetsFolder, name), 'utf8')),
  );
  yield reportHtml({ nonce: randomUUID(), title, script, style, state });
}
