// Time and memory for 1,000 against 10,000 records on one page. Linear growth is a ratio of 10 or less.
// Run after a build: node bench/scaling.js
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { extract, learn, repair } from 'rewrap';
import { FIELDS, makeRecords, pageOf } from './extract-pages.js';

const SIZES = [1000, 10_000];
const WARM_UP_SIZE = 100;
const ROUNDS = 3;

const learnFrom = (page, records) => learn({ fields: FIELDS, pages: [{ ...page, examples: records.slice(0, 3) }] });

/** Each sets up for some records, and gives the step to time and a way to read those records from its result. */
const TASKS = {
  extract(records) {
    const page = pageOf('grid', records);
    const wrapper = learnFrom(pageOf('grid', records.slice(0, 20)), records);
    return { step: () => extract(wrapper, page), read: (found) => found };
  },
  learn(records) {
    const page = pageOf('grid', records);
    return { step: () => learnFrom(page, records), read: (wrapper) => extract(wrapper, page) };
  },
  repair(records) {
    const page = pageOf('table', records);
    const wrapper = learnFrom(pageOf('grid', records.slice(0, WARM_UP_SIZE)), records);
    return { step: () => repair(wrapper, [page]), read: (proposal) => extract(proposal.wrapper, page) };
  },
};

function measure(task, size) {
  TASKS[task](makeRecords(WARM_UP_SIZE)).step();
  const records = makeRecords(size);
  const { step, read } = TASKS[task](records);
  let ms = Infinity;
  let result;
  let megabytes;
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now();
    result = step();
    ms = Math.min(ms, performance.now() - start);
    megabytes ??= process.resourceUsage().maxRSS / 1024;
  }
  assert.deepEqual(
    read(result).map(({ text }) => text),
    records,
  );
  return { ms, megabytes };
}

/** A process's peak memory never falls, so each measurement gets a process of its own. */
const measureApart = (task, size) => JSON.parse(execFileSync(process.execPath, [process.argv[1], task, size]));

function row(task) {
  const [small, large] = SIZES.map((size) => measureApart(task, size));
  const rounded = (number) => Number(number.toFixed(1));
  return {
    'ms, 1,000': rounded(small.ms),
    'ms, 10,000': rounded(large.ms),
    'time ratio': rounded(large.ms / small.ms),
    'peak MB, 1,000': Math.round(small.megabytes),
    'peak MB, 10,000': Math.round(large.megabytes),
  };
}

const [task, size] = process.argv.slice(2);
if (task) console.log(JSON.stringify(measure(task, Number(size))));
else console.table(Object.fromEntries(Object.keys(TASKS).map((name) => [name, row(name)])));
