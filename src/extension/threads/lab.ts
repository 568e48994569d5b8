// Reads data, folds results and writes runs, all of which would stall the extension host.
import { workerData } from 'node:worker_threads';
import type { Progress, RunView } from '../../results/series';
import type { ScenarioInput, TraceRequest } from '../../runner/run';
import type { Access } from '../../sources/source';
import { openLab, type LabSettings } from './open-lab';
import { storeMethods } from './pending';
import { serve, type Call } from './serve';

const settings = workerData as LabSettings;
const lab = openLab(settings);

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
  scanInput: ({ file, access }: { file: string; access: Access }) => lab.scanInput(file, access),
  calibrate: (input: ScenarioInput, { signal, emit }: Call<Progress>) =>
    lab.calibrate(input, { signal, onProgress: emit }),
  trace: ({ input, request }: { input: ScenarioInput; request: TraceRequest }) => lab.trace(input, request),
  ...storeMethods,
  dispose: () => lab.dispose(),
};

export type LabMethods = typeof methods;
serve(methods);
