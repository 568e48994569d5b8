import { csv, jsonl } from './files';
import { influxdb } from './servers/influxdb';
import { prometheus } from './servers/prometheus';
import type { DataDefinition } from './source';

export { dataSpecFor } from './files';

export const dataSources: readonly DataDefinition[] = [csv, jsonl, prometheus, influxdb];
