// Reads data, folds results and writes runs, all of which would stall the extension host.
import { join } from 'node:path';
import { workerData } from 'node:worker_threads';
import type { Progress, RunView } from '../../results/series';
import type { Run, ScenarioInput, TraceRequest } from '../../runner/run';
import type { Access } from '../../sources/source';
import { exportRun, RunStore, type ExportRequest } from '../../store';
import { fit, type FitRequest } from './fitting';
import { openLab, type LabSettings } from './open-lab';
import { serve, type Call } from './serve';

const settings = workerData as LabSettings;
const lab = openLab(settings);
const store = new RunStore(join(settings.storage, 'runs'));

const methods = {
  run: (
    { input, variant }: { input: ScenarioInput; variant?: string },
    { signal, emit }: Call<{ progress: Progress } | { view: RunView }>,
  ) =>
    lab.run(input, {
      variant,
      signal,
      onProgress: (progress) => emit({ progress }),
      onPartial: (view) => emit({ view }),
    }),
  warm: () => lab.warm(),
  scanInput: ({ file, access }: { file: string; access: Access }) => lab.scanInput(file, access),
  fit: (request: FitRequest, { signal }: Call) => fit(request, signal),
  calibrate: (input: ScenarioInput, { signal, emit }: Call<Progress>) =>
    lab.calibrate(input, { signal, onProgress: emit }),
  trace: ({ input, request }: { input: ScenarioInput; request: TraceRequest }) => lab.trace(input, request),
  listRuns: () => store.list(),
  loadRun: (id: string) => store.load(id),
  saveRun: (run: Run) => store.save(run),
  deleteRuns: (ids: string[]) => Promise.all(ids.map((id) => store.delete(id))),
  export: (request: ExportRequest & { file: string }, { signal }: Call) =>
    exportRun(request, { lab, assetsFolder: __dirname, signal }),
  dispose: () => lab.dispose(),
};

export type LabMethods = typeof methods;
serve(methods);
