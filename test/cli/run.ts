import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

export const fromRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** A copy of the tutorial's files, removed after the test file. */
export function tutorialFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'rewrap-cli-'));
  cpSync(fromRoot('docs/tutorial'), folder, { recursive: true });
  afterAll(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Runs a shell line in which `rewrap` is the built command. */
export async function shell(line, cwd) {
  const env = { ...process.env, NODE: process.execPath, MAIN: fromRoot('dist/cli/main.js') };
  const child = spawn('sh', ['-c', `rewrap() { "$NODE" "$MAIN" "$@"; }\n${line}`], {
    cwd,
    env,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { stdout, stderr, code };
}
