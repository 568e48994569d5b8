import { writeFileSync } from 'node:fs';
import { jsonSchema } from '../src/language/json-schema';

writeFileSync('dist/driftlab.schema.json', JSON.stringify(jsonSchema()));
