// Fits the weights of the column ranker to a labelled corpus (see bench/corpus/read-corpus.mjs), after a build:
//
//   node scripts/fit-weights.mjs CORPUS
//
// It rewrites src/engine/match/weights.ts, and puts one more table for each topic, fitted without that topic, in .cache/weights.
// Which records are tried depends on the present weights, so after adding a signal, build and run it twice.
import { mkdirSync, writeFileSync } from 'node:fs';
import { readCorpus } from '../bench/corpus/read-corpus.mjs';
import { ROLES, SIGNALS } from '../dist/src/engine/match/rank.js';
import { collectContests } from './fit/contests.mjs';
import { fitSoftmax, winRate } from './fit/softmax.mjs';

const [corpus] = process.argv.slice(2);
if (!corpus) throw new Error('Name the folder of a labelled corpus.');
const contests = collectContests(readCorpus(corpus));
const names = Object.keys(SIGNALS);
const tableOf = (weights) =>
  Object.fromEntries(names.map((name, signal) => [name, weights.map((ofRole) => Number(ofRole[signal].toFixed(2)))]));

const weights = fitSoftmax(contests, names);
const rows = Object.entries(tableOf(weights)).map(([name, row]) => `  ${name}: [${row.join(', ')}],`);
writeFileSync(
  new URL('../src/engine/match/weights.ts', import.meta.url),
  `// Written by scripts/fit-weights.mjs: a softmax regression over each field's candidate columns and "none of them".
// The columns of this table: ${ROLES.join(', ')}.
export const WEIGHTS: Record<string, number[]> = {\n${rows.join('\n')}\n};\n`,
);
console.log(`${contests.length} contests; the best column wins ${winRate(contests, weights).toFixed(3)}`);

const folder = new URL('../.cache/weights/', import.meta.url);
mkdirSync(folder, { recursive: true });
for (const topic of new Set(contests.map((contest) => contest.topic))) {
  const blind = fitSoftmax(
    contests.filter((contest) => contest.topic !== topic),
    names,
  );
  writeFileSync(new URL(`${topic}.json`, folder), JSON.stringify(tableOf(blind)));
  console.log(
    `without ${topic}: ${winRate(
      contests.filter((contest) => contest.topic === topic),
      blind,
    ).toFixed(3)} of its own`,
  );
}
