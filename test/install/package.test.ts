import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { fromRoot, shell } from '../cli/run.js';

const folder = mkdtempSync(join(tmpdir(), 'rewrap-package-'));
const installed = join(folder, 'node_modules/rewrap');
const manifest = JSON.parse(readFileSync(fromRoot('package.json'), 'utf8'));
const dependencies = Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies });
const packed = (pattern: string) => globSync(pattern, { cwd: installed, dot: true, ignore: ['node_modules'] });

// The tarball as npm would install it, but with its dependencies linked from here: that needs no network.
beforeAll(async () => {
  mkdirSync(installed, { recursive: true });
  const pack = `npm pack --ignore-scripts --silent --pack-destination "${folder}"`;
  expect(await shell(pack, fromRoot(''))).toMatchObject({ code: 0 });
  await shell('tar xzf *.tgz --strip-components 1 -C node_modules/rewrap', folder);
  for (const name of dependencies) {
    mkdirSync(dirname(join(folder, 'node_modules', name)), { recursive: true });
    symlinkSync(fromRoot(`node_modules/${name}`), join(folder, 'node_modules', name));
  }
});
afterAll(() => rmSync(folder, { recursive: true }));

test('the package holds the program, its types and the dashboard, and no source or test', () => {
  const topLevel = new Set(packed('**').map((file) => file.split('/')[0]));
  expect([...topLevel].sort()).toEqual(['LICENSE', 'README.md', 'config', 'dist', 'examples', 'package.json']);
  const needed = [manifest.main, manifest.types, manifest.bin.rewrap, 'config/rewrap.schema.json'];
  expect(needed.filter((file) => !existsSync(join(installed, file)))).toEqual([]);
  expect(packed('dist/web/**/*.js').length).toBeGreaterThan(0);
});

test('it imports exactly the dependencies that it declares', () => {
  const IMPORT =
    /(?:^(?:import|export) (?:[\w\s{},*$]+ from )?|\bimport\(|\brequire\(|\(import\.meta\.url\)\()['"]((?:@[\w-]+\/)?\w[\w:.-]*)/gm;
  const imported = packed('dist/{src,jobs,cli}/**/*.js')
    .flatMap((file) => [...readFileSync(join(installed, file), 'utf8').matchAll(IMPORT)].map(([, name]) => name))
    .filter((name) => !isBuiltin(name) && name !== 'rewrap');
  expect(imported.filter((name) => !dependencies.includes(name))).toEqual([]);
  expect(dependencies.filter((name) => !imported.includes(name))).toEqual([]);
});

test('outside the checkout, the command writes a configuration that points editors to the schema', async () => {
  const rewrap = `"$NODE" node_modules/rewrap/${manifest.bin.rewrap}`;
  expect(await shell(`${rewrap} init && ${rewrap} validate`, folder)).toMatchObject({ code: 0 });
  const [, schema] = /\$schema=(.*)/.exec(readFileSync(join(folder, 'rewrap.yaml'), 'utf8'))!;
  expect(JSON.parse(readFileSync(join(folder, schema), 'utf8')).title).toBe('Rewrap configuration');
});
