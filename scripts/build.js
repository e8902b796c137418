import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { build, hasCompiler, install, root } from './set-up.js';

// npm prepares a git dependency of a global install without its development dependencies.
if (!hasCompiler()) install();
build();
chmodSync(join(root, 'dist/cli/main.js'), 0o755);
