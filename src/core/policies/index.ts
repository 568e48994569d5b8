import type { PolicyDefinition } from './policy';
import { staticPolicy } from './static';

export const policies: readonly PolicyDefinition[] = [staticPolicy];
