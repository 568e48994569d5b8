import { join } from 'node:path';
import { Lab } from '../../runner/lab';

export interface LabSettings {
  /** Where runs and calibrations are kept. */
  storage: string;
  workers?: number;
}

export function openLab({ storage, workers }: LabSettings): Lab {
  return new Lab({
    workerFile: join(__dirname, 'worker.js'),
    workers,
    cacheFolder: join(storage, 'cache'),
    background: true,
  });
}
