// What each part of the ranker adds, on a labelled corpus (see corpus/read-corpus.mjs):
//
//   node bench/ablation.js CORPUS [--cached] [--signals]
//
// The ranker is fitted anew for each row, and judged on topics left out of the fit. `rightFirst` is the share of fields
// for which it puts a right column first, of those that have one. --signals adds a row for the loss of each signal.
import { fragmentScore } from '../dist/src/engine/match/ranker/lexicon-match.js';
import { contestsOf } from '../scripts/fit/contests.mjs';
import { judgeBlind } from '../scripts/fit/softmax.mjs';

const PARTS = {
  'auxiliary pages': ['layout'],
  'content model': [],
  lexicon: ['knownValues', 'knownWords', 'foreignWords'],
};
/** The thesis has its three parts, and repeated patterns to make records of. */
const THESIS = ['fragmentScore', 'bias', 'full', 'few', ...Object.values(PARTS).flat()];

const { names, contests } = contestsOf(process.argv.slice(2));

function rightFirst(offered, parts) {
  const kept = (part, score) => (parts.includes(part) ? 0 : score);
  const narrowed = contests.map((contest) => ({
    ...contest,
    signals: contest.signals.map((values, column) => {
      const [f1, f2] = contest.fragmentParts[column];
      return values.with(names.indexOf('fragmentScore'), fragmentScore(kept('content model', f1), kept('lexicon', f2)));
    }),
  }));
  const dropped = names.filter((name) => !offered.includes(name) || parts.some((part) => PARTS[part].includes(name)));
  return judgeBlind(narrowed, names, dropped).rightFirst;
}

const rows = [[], ...Object.keys(PARTS).map((part) => [part]), Object.keys(PARTS)].map((parts) => [
  parts.length ? `without ${parts.join(', ')}` : 'with all three',
  { "the thesis's signals": rightFirst(THESIS, parts), 'all signals': rightFirst(names, parts) },
]);
console.table(Object.fromEntries(rows));

if (process.argv.includes('--signals')) {
  const without = (name) => [`without ${name}`, judgeBlind(contests, names, [name])];
  console.table(Object.fromEntries(['any', ...names].map(without)), ['rightFirst', 'logChance']);
}
