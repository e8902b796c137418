// Bundles the dashboard into dist/web, which the daemon serves.
import { build } from 'esbuild';
import { fileURLToPath } from 'node:url';

await build({
  absWorkingDir: fileURLToPath(new URL('../web', import.meta.url)),
  entryPoints: [
    'main.tsx',
    'index.html',
    'icon.svg',
    { in: 'styles/main.css', out: 'main' },
    { in: '@fontsource-variable/inter/files/inter-latin-wght-normal.woff2', out: 'inter' },
    { in: '@fontsource-variable/inter/LICENSE', out: 'inter-license' },
  ],
  outdir: '../dist/web',
  bundle: true,
  minify: true,
  format: 'esm',
  target: 'es2022',
  loader: { '.html': 'copy', '.svg': 'copy', '.woff2': 'copy', '': 'copy' },
  external: ['/inter.woff2'],
  logLevel: 'warning',
});
