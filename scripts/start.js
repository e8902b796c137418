import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { root, say, setUp } from './set-up.js';

setUp();

const configured = existsSync(join(root, 'rewrap.yaml'));
if (!configured) say('There is no rewrap.yaml, so this is the demo. `npx rewrap init` writes one.\n');

// In this very process, so that signals reach the daemon.
process.argv.splice(2, 0, configured ? 'start' : 'demo');
await import('../dist/cli/main.js');
