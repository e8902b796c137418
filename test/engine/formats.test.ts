// formats/ has a file for each wrapper format, with the wrappers that the release which brought it learned from
// test/fixtures. WRITE_FORMAT=1 writes the present format's. Never rewrite a released one.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { observe } from '../../src/index.js';
import { readWrapper } from '../../src/engine/profile/read-wrapper.js';
import { WRAPPER_FORMAT } from '../../src/engine/profile/wrapper.js';
import { CASES, expectToRead, learnCase } from './cases.js';

const FOLDER = new URL('formats/', import.meta.url);
const PRESENT = `${WRAPPER_FORMAT}.jsonl`;

if (process.env.WRITE_FORMAT) {
  const lines = CASES.map((name) => `${JSON.stringify({ name, wrapper: learnCase(name) })}\n`);
  writeFileSync(new URL(PRESENT, FOLDER), lines.join(''));
}

const stored = readdirSync(FOLDER).flatMap((file) =>
  readFileSync(new URL(file, FOLDER), 'utf8')
    .trim()
    .split('\n')
    .map((line) => ({ file, ...JSON.parse(line) })),
);

test('the present format has its wrappers', () => expect(readdirSync(FOLDER)).toContain(PRESENT));

test.each(stored)(
  'the wrapper for $name in $file opens, reads its pages, and goes on learning',
  ({ name, wrapper }) => {
    const opened = readWrapper(wrapper);
    const pages = expectToRead(opened, name);
    expect(observe(opened, pages).profile.runs.length).toBe(wrapper.profile.runs.length + 1);
  },
);
