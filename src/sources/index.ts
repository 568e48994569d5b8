import { csv, jsonl } from './files';
import type { DataDefinition } from './source';

export { dataSpecFor } from './files';

export const dataSources: readonly DataDefinition[] = [csv, jsonl];
