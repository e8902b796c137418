// One daemon with 1,000 sites that are each due once a minute, for 10,000 runs: how late the runs start, what one
// costs, and whether memory and stored bytes level off. Exits with 1 if a limit is passed. It takes a quarter of an hour.
// Run after a build, with redis-server on PATH: node bench/many-sites.js [SITES RUNS]
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { FIELDS, LAYOUTS, makeRecords } from './extract-pages.js';
import { asExample, fieldsOf, holdTo, startRig } from './rig.js';

const [SITES = 1000, RUNS = 10_000] = process.argv.slice(2).map(Number);
const RECORDS = 30;
const CHANGING = 3;
const MINUTE_MS = 60_000;
const LIMITS = { peakMegabytes: 400, p99LateMs: 5000, missedSlots: 1, daemonGrowth: 1.1, storedGrowth: 1.05 };
/** Short enough for every bound to be reached half way. The defaults are reached after 100 runs of each site. */
const RETENTION = { recordEntries: SITES * 10, runEntries: SITES, siteRuns: 4, recordHistory: 4 };

const visits = Array(SITES).fill(0);
const recordsOf = (site) => makeRecords(RECORDS, site * RECORDS);
/** The sites are spread evenly over the seconds of a minute. */
const secondOf = (site) => site % 60;
let lateness = [];

function pageAt({ pathname }) {
  const site = Number(/^\/shop\/(\d+)$/.exec(pathname)?.[1]);
  if (!(site < SITES)) return undefined;
  lateness.push((Date.now() - secondOf(site) * 1000) % MINUTE_MS);
  const cents = ++visits[site] % 100;
  const reprice = (record) => ({ ...record, price: record.price.replace(/\d\d$/, String(cents).padStart(2, '0')) });
  return LAYOUTS.grid.html(recordsOf(site).map((record, at) => (at >= RECORDS - CHANGING ? reprice(record) : record)));
}

function configure(origin) {
  const sites = visits.map((_, site) => [
    `shop-${site}`,
    {
      start: `${origin}/shop/${site}`,
      schedule: `${secondOf(site)} * * * * *`,
      examples: recordsOf(site).slice(0, 3).map(asExample),
    },
  ]);
  return {
    retention: RETENTION,
    defaults: { topic: 'items', delayMs: 0 },
    topics: { items: { fields: FIELDS } },
    sites: Object.fromEntries(sites),
  };
}

const rig = await startRig(pageAt, configure);
const published = new Set();
let [runs, lastEntry] = [0, '0-0'];

async function followRuns(isDone) {
  while (!isDone()) {
    assert.equal(rig.daemon.exitCode, null, 'the daemon exited');
    await sleep(100);
    for (const [id, flat] of await rig.redis.xrange('rewrap:{items}:runs', `(${lastEntry}`, '+')) {
      const { site, outcome, records } = fieldsOf(flat);
      assert.equal(`${outcome} ${records}`, `published ${RECORDS}`, `a run of ${site}`);
      published.add(site);
      [runs, lastEntry] = [runs + 1, id];
    }
  }
}

/** Half way between two seconds, and well after the trimming at the top of the minute. */
async function nextSample() {
  const at = (Math.floor((Date.now() - 30_500) / MINUTE_MS) + 1) * MINUTE_MS + 30_500;
  await followRuns(() => Date.now() >= at);
  const late = lateness.sort((one, other) => one - other);
  lateness = [];
  return { runs, late, daemon: await rig.usage(), redis: await rig.redisUsage() };
}

const percentile = (sorted, share) => sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * share))];
const round = (value) => Math.round(value * 10) / 10;

function row(sample, before) {
  const done = sample.runs - before.runs;
  return {
    runs: done,
    'late p50 ms': percentile(sample.late, 0.5),
    'late p99 ms': percentile(sample.late, 0.99),
    'daemon MB': round(sample.daemon.megabytes),
    'Redis MB': round(sample.redis.megabytes),
    'daemon ms/run': round((sample.daemon.cpuMs - before.daemon.cpuMs) / done),
    'Redis ms/run': round((sample.redis.cpuMs - before.redis.cpuMs) / done),
  };
}

const samples = [];
try {
  const began = Date.now();
  await followRuns(() => published.size === SITES);
  const cpuSeconds = (await rig.usage()).cpuMs / 1000;
  console.log(
    `${SITES} sites were learned and harvested in ${round((Date.now() - began) / 1000)} s, ${round(cpuSeconds)} s of CPU.`,
  );
  await followRuns(() => Date.now() % MINUTE_MS < 1000);
  samples.push(await nextSample());
  for (let minute = 0; minute < RUNS / SITES; minute++) {
    samples.push(await nextSample());
    console.error(JSON.stringify(row(samples.at(-1), samples.at(-2))));
  }
} finally {
  await rig.stop();
}

const minutes = samples.slice(1);
console.table(Object.fromEntries(minutes.map((sample, at) => [`minute ${at + 1}`, row(sample, samples[at])])));

/** The last quarter of the minutes against the quarter before it. */
function growth(of) {
  const size = Math.ceil(minutes.length / 4);
  const mean = (part) => part.reduce((sum, sample) => sum + of(sample), 0) / part.length;
  return mean(minutes.slice(-size)) / mean(minutes.slice(-2 * size, -size));
}

const late = minutes.flatMap((sample) => sample.late).sort((one, other) => one - other);
const figures = {
  peakMegabytes: minutes.at(-1).daemon.peakMegabytes,
  p99LateMs: percentile(late, 0.99),
  // The runs of the last second may still be under way.
  missedSlots: Math.max(0, minutes.length * SITES - Math.ceil(SITES / 60) - late.length),
  daemonGrowth: growth(({ daemon }) => daemon.megabytes),
  storedGrowth: growth(({ redis }) => redis.megabytes),
};
holdTo(LIMITS, figures);
