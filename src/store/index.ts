export { exportRun, type ExportRequest } from './export';
export { compareState } from './report';
export { UnreadableRun, type RunSummary, type SavedRun } from './run-file';
export { RunStore } from './run-store';
