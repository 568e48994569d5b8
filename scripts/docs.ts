import { writeFileSync } from 'node:fs';
import { reference } from '../src/language/reference';

writeFileSync('docs/reference.md', reference());
