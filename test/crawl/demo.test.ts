import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fromRoot } from '../cli/run.js';
import { until } from '../support/daemon.js';

test('the demo reads two shops with no examples, shows a price change and a repair, and leaves nothing behind', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'demo-'));
  const options = { cwd: folder, env: { ...process.env, TMPDIR: folder } };
  const demo = spawn(process.execPath, [fromRoot('dist/cli/main.js'), 'demo', '--listen', '127.0.0.1:0'], options);
  const closed = once(demo, 'close');
  let output = '';
  for (const stream of [demo.stdout, demo.stderr]) stream.on('data', (text) => (output += text));
  try {
    await until('the end of the story', () => output.includes('Ctrl-C') || demo.exitCode !== null, 100_000).catch(
      () => {
        throw new Error(`The demo got no further than this:\n${output}`);
      },
    );
    const events = [...output.matchAll(/^ {2}\S+ \S+ {2}(\S+) {2}(\w+)/gm)].map(([, site, what]) => `${site} ${what}`);
    expect(events.filter((event, at) => event !== events[at - 1] && !event.endsWith(' no'))).toEqual([
      ...['adapted', 'added', 'changed', 'broken', 'repaired', 'changed'].map((what) => `corner-books ${what}`),
      ...['adapted', 'added'].map((what) => `harbour-reads ${what}`),
    ]);
    const dashboard = /The dashboard is at (\S+)/.exec(output)![1];
    expect((await fetch(new URL('/readyz', dashboard))).status).toBe(200);
  } finally {
    demo.kill('SIGINT');
    await closed;
  }
  expect([demo.exitCode, readdirSync(folder)]).toEqual([0, []]);
  rmSync(folder, { recursive: true });
}, 120_000);
