import { transformSync } from 'esbuild';

// Strips the types and no more. The compiler checks them once, in CI.
export default {
  process: (source, sourcefile) =>
    transformSync(source, { loader: 'ts', format: 'esm', target: 'node20', sourcemap: 'inline', sourcefile }),
};
