// Follows one scenario. It has a thread to itself, so that no run delays its alarms.
import { isAbsolute, join } from 'node:path';
import { workerData } from 'node:worker_threads';
import type { LiveControl, LiveView } from '../../protocol';
import type { Progress } from '../../results/series';
import type { ScenarioInput, TraceRequest } from '../../runner/run';
import { startWatch } from '../../watch';
import type { Watch } from '../../watch/api';
import { openLab, type LabSettings } from './open-lab';
import { serve, type Call } from './serve';

const { storage } = workerData as LabSettings;
const lab = openLab({ storage, workers: 1 });
let watch: Watch | undefined;
const stopping = new AbortController();

const methods = {
  /** Settles when the watch has ended and saved its state. */
  follow: async (
    input: ScenarioInput,
    { emit }: Call<{ progress: Progress } | { live: LiveView } | { line: string }>,
  ) => {
    const { signal } = stopping;
    watch = await startWatch(input, {
      lab,
      // A file's state is kept beside it, where the CLI finds it too. Untitled text has no such place.
      stateFolder: isAbsolute(input.file) ? undefined : join(storage, 'watch'),
      signal,
      onProgress: (progress) => emit({ progress }),
      onUpdate: (live) => emit({ live }),
      onLog: (line) => emit({ line }),
    });
    if (signal.aborted) watch.control({ action: 'stop' });
    await watch.ended;
  },
  control: (control: LiveControl) => {
    if (control.action === 'stop') stopping.abort();
    watch?.control(control);
  },
  trace: ({ from, to }: TraceRequest) => watch!.trace(from, to),
  dispose: async () => {
    watch?.dispose();
    await lab.dispose();
  },
};

export type WatchMethods = typeof methods;
serve(methods);
