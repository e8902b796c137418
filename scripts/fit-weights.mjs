// Fits the weights of the column ranker to a labelled corpus (see bench/corpus/read-corpus.mjs), after a build:
//
//   node scripts/fit-weights.mjs CORPUS [--cached]
//
// It rewrites src/engine/match/ranker/weights.ts, and puts a table for each topic, fitted without that topic, in .cache/weights.
// Measuring the signals takes minutes and fitting them seconds, so --cached fits those of the last run again.
// Which lists are tried depends on the present weights: after adding a signal, build and run it twice.
import { mkdirSync, writeFileSync } from 'node:fs';
import { contestsOf } from './fit/contests.mjs';
import { fitSoftmax, foldsOf, judgeBlind } from './fit/softmax.mjs';

const { names, contests } = contestsOf(process.argv.slice(2));
const tableOf = (weights) => Object.fromEntries(names.map((name, at) => [name, Number(weights[at].toFixed(1))]));

const rows = Object.entries(tableOf(fitSoftmax(contests, names))).map(([name, weight]) => `  ${name}: ${weight},`);
writeFileSync(
  new URL('../src/engine/match/ranker/weights.ts', import.meta.url),
  `// Written by scripts/fit-weights.mjs: a softmax regression over each field's candidate columns and "none of them".
export const WEIGHTS: Record<string, number> = {\n${rows.join('\n')}\n};\n`,
);

const folder = new URL('../.cache/weights/', import.meta.url);
mkdirSync(folder, { recursive: true });
for (const topics of foldsOf(contests)) {
  const others = contests.filter(({ topic }) => !topics.includes(topic));
  const table = JSON.stringify(tableOf(fitSoftmax(others, names)));
  for (const topic of topics) writeFileSync(new URL(`${topic}.json`, folder), table);
}
const { rightFirst } = judgeBlind(contests, names);
console.log(`${contests.length} contests. On topics left out of the fit, a right column comes first in ${rightFirst}.`);
