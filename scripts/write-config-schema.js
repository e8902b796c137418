import { writeFileSync } from 'node:fs';
import { configJsonSchema } from '../dist/src/config/file-schema.js';

const file = new URL('../config/rewrap.schema.json', import.meta.url);
writeFileSync(file, `${JSON.stringify(configJsonSchema(), null, 2)}\n`);
