import type { DataDefinition } from './source';

export const dataSources: readonly DataDefinition[] = [];
