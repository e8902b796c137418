import { rmSync } from 'node:fs';

// The build leaves the output of a source that is gone, and that would be packed.
rmSync(new URL('../dist', import.meta.url), { recursive: true, force: true });
