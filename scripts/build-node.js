// Compiles each source file into dist. `npm run typecheck` checks their types.
import { build } from 'esbuild';
import { chmodSync } from 'node:fs';
import { globSync } from 'tinyglobby';

await build({
  entryPoints: globSync('{src,jobs,cli}/**/*.ts', { ignore: '**/*.d.ts' }),
  outdir: 'dist',
  outbase: '.',
  format: 'esm',
  target: 'node20.19',
  logLevel: 'warning',
});
chmodSync('dist/cli/main.js', 0o755);
