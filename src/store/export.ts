import { extname } from 'node:path';
import { version } from '../../package.json';
import type { ExportKind } from '../protocol';
import type { Lab } from '../runner/lab';
import type { Run, ScenarioInput } from '../runner/run';
import { reportState, reportText } from './report';
import { outcomesSheet, summarySheet } from './result-sheets';
import type { SavedRun } from './run-file';
import { sheetText, type SheetFormat } from './sheet';
import { ExportRefused, stepsText } from './steps-sheet';
import { writeWhole } from './whole-files';

/** Plain data. */
export interface ExportRequest {
  what: ExportKind;
  run: Run & Partial<SavedRun>;
  /** For `steps`: the run's scenario with what it may reach, the variant's index in the run, and the replicate. */
  input: ScenarioInput;
  variant: number;
  replicate: number;
}

export interface ExportServices {
  lab: Lab;
  /** Holds the view's bundled script and styles. */
  assetsFolder: string;
  signal?: AbortSignal;
}

export function formatOf(file: string | undefined): SheetFormat {
  return extname(file ?? '').toLowerCase() === '.json' ? 'json' : 'csv';
}

export function exportText(
  { what, run, input, variant, replicate }: ExportRequest,
  format: SheetFormat,
  { lab, assetsFolder, signal }: ExportServices,
): AsyncIterable<string> {
  switch (what) {
    case 'report':
      return reportText(run.result.name, reportState(run), assetsFolder);
    case 'summary':
      return sheetText(summarySheet(run), format);
    case 'outcomes':
      return sheetText(outcomesSheet(run), format);
    case 'steps': {
      if (run.version !== undefined && run.version !== version) {
        throw new ExportRefused(
          `Driftlab ${run.version} made this run, and ${version} might not take the same steps. Run it again.`,
        );
      }
      const { label } = run.result.variants[variant];
      const fileDigest = run.fileDigests[variant];
      return stepsText(lab, { input: { ...input, text: run.text }, label, replicate, fileDigest, format, signal });
    }
  }
}

/** Writes `file` whole or not at all: as JSON where its name ends so, otherwise as CSV; a report as HTML. */
export async function exportRun(request: ExportRequest & { file: string }, services: ExportServices): Promise<void> {
  await writeWhole([[request.file, exportText(request, formatOf(request.file), services)]], services.signal);
}
