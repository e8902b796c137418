// Runs before anything is installed, so it imports only from Node.
import { spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

export const say = (news) => console.error(news);

export function fail(message) {
  say(message);
  process.exit(1);
}

/** Runs a program in the project's folder, and ends this process if it fails. */
export function run(program, args, options = {}) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: ['ignore', 2, 2], ...options });
  if (error) fail(`Cannot run ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

export const runNode = (...args) => run(process.execPath, args);

function requireNode() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19)) fail(`Rewrap needs Node 20.19 or later. This is ${process.version}.`);
}

export const hasCompiler = () => existsSync(join(root, 'node_modules/typescript'));

export function install() {
  say('Installing the dependencies');
  // The flags undo what an outer `npm install --global` or NODE_ENV=production passes down.
  const here = ['--global=false', '--location=project', '--prefix', '.', '--include=dev', '--dry-run=false'];
  const quiet = ['--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  run('npm', [hasCompiler() ? 'install' : 'ci', ...here, ...quiet], { shell: process.platform === 'win32' });
}

export function build() {
  say('Building');
  runNode('scripts/build-node.js');
  runNode('scripts/build-web.js');
  runNode('scripts/write-config-schema.js');
}

/** The library's types. Running Rewrap needs none, and they take longer than all the rest. */
export const buildTypes = () => runNode('node_modules/typescript/bin/tsc', '--project', 'tsconfig.library.json');

export function setUp() {
  requireNode();
  const changed = (file) => statSync(join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (!hasCompiler() || changed('package-lock.json') > changed('node_modules/.package-lock.json')) install();
  build();
}
