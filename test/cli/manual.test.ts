import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readFileSync, writeFileSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { parseValue } from '../../src/engine/values/parse-value.js';
import { until } from '../support/daemon.js';
import { fromRoot, shell, tutorialFolder } from './run.js';

const folder = tutorialFolder();
const manual = (name) => readFileSync(fromRoot(`docs/${name}.md`), 'utf8');
const blocksOf = (name, language) =>
  [...manual(name).matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\`$`, 'gms'))].map(([, block]) => block);

/** A line of "…" in the manual stands for any lines. */
function asPattern(shown) {
  const literal = (line) => `${line.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}\n`;
  return new RegExp(`^${shown.map((line) => (line.trim() === '…' ? '(?:.*\n)*' : literal(line))).join('')}$`);
}

let comparing: Promise<unknown> | undefined;
let daemon: ChildProcess | undefined;
afterEach(() => (daemon?.kill() ? once(daemon, 'exit') : undefined));

/** What the tutorial leaves to a second terminal. */
function startComparing() {
  appendFileSync(join(folder, 'compare.yaml'), 'listen: 127.0.0.1:0\n');
  daemon = spawn(process.execPath, [fromRoot('dist/cli/main.js'), 'start', '--config', 'compare.yaml'], {
    cwd: folder,
  });
  let log = '';
  daemon.stderr!.on('data', (text) => (log += text));
  return until('both sites to be read', () => log.match(/Run finished/g)?.length === 2);
}

test("the tutorial's commands print what it shows", async () => {
  const steps = blocksOf('tutorial', 'console').flatMap((block) => block.split(/^\$ /m).slice(1));
  expect(steps.length).toBeGreaterThan(5);
  for (const step of steps) {
    const [line, ...shown] = step.trimEnd().split('\n');
    if (line.includes('--config compare.yaml')) await (comparing ??= startComparing());
    expect((await shell(`{ ${line}; } 2>&1`, folder)).stdout).toMatch(asPattern(shown));
  }
}, 180_000);

test("the library's example prints what its comments show", async () => {
  const [program] = blocksOf('library', 'js');
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(fromRoot(''), join(folder, 'node_modules/rewrap'));
  writeFileSync(join(folder, 'example.mjs'), program);
  const shown = [...program.matchAll(/console\.log.* \/\/ (.*)/g)].map(([, line]) => `${line}\n`).join('');
  expect(await shell('"$NODE" example.mjs', folder)).toEqual({ code: 0, stderr: '', stdout: shown });
});

test('the page on fields reads each of its sample texts as it says', () => {
  const sections = [...manual('fields').matchAll(/^### `(\w+)`\n(.*?)(?=^#)/gms)];
  const samples = sections.flatMap(([, type, section]) =>
    [...section.matchAll(/^\| `(.+?)` +\| (?:`(.+?)`|a problem)/gm)].map(([, text, value]) => ({ type, text, value })),
  );
  expect(samples.length).toBeGreaterThan(20);
  for (const { type, text, value } of samples) {
    expect([text, parseValue({ type }, text, {}).value]).toEqual([text, value && parse(value)]);
  }
});

test('the page on the command line names every command', async () => {
  const { stdout } = await shell('rewrap --help', folder);
  const commands = [...stdout.matchAll(/^ {2}(?!help )([a-z]+) /gm)].map(([, name]) => name);
  expect(commands).toContain('learn');
  expect(commands.filter((name) => !manual('cli').includes(`\`rewrap ${name}`))).toEqual([]);
});
