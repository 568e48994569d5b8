import type { Run } from '../../runner/run';

// Stands in for src/store and src/watch until they exist.
export interface RunSummary {
  id: string;
  savedAt: string;
  name: string;
  file: string;
  version: string;
  headline: string;
}
export interface SavedRun extends Run {
  id: string;
  savedAt: string;
  version: string;
}
const missing = (): never => {
  throw new Error('This is not built yet.');
};
export const storeMethods = {
  listRuns: (): RunSummary[] => [],
  loadRun: missing as (id: string) => SavedRun,
  saveRun: (() => {}) as (run: Run) => void,
  deleteRuns: missing as (ids: string[]) => void,
  export: missing as (request: object) => void,
};
