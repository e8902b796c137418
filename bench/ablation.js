// What auxiliary pages, the content model and the lexicon each add, on a labelled corpus (see corpus/read-corpus.mjs):
//
//   node bench/ablation.js CORPUS
//
// The ranker is fitted anew for each row, and judged on topics left out of the fit. A figure is the share of fields for
// which it puts a right column first, of those that have one.
import { SIGNALS } from '../dist/src/engine/match/rank.js';
import { fragmentScore } from '../dist/src/engine/match/lexicon-match.js';
import { collectContests } from '../scripts/fit/contests.mjs';
import { fitSoftmax, winRate } from '../scripts/fit/softmax.mjs';
import { readCorpus } from './corpus/read-corpus.mjs';

const FOLDS = 3;
const PARTS = {
  'auxiliary pages': ['layout', 'onAuxiliaryPages'],
  'content model': [],
  lexicon: ['knownValues', 'knownWords', 'foreignWords'],
};
/** The thesis has its three parts, target patterns, and repeated patterns to make records of. */
const THESIS = ['fragmentScore', 'targetPattern', 'bias', 'fill', 'count', ...Object.values(PARTS).flat()];

const [corpus] = process.argv.slice(2);
if (!corpus) throw new Error('Name the folder of a labelled corpus.');
const contests = collectContests(readCorpus(corpus));
const topics = [...new Set(contests.map(({ topic }) => topic))];
const allSignals = Object.keys(SIGNALS);

function rightFirst(offered, dropped) {
  const names = offered.filter((name) => !dropped.some((part) => PARTS[part].includes(name)));
  const kept = (part, score) => (dropped.includes(part) ? 0 : score);
  const narrowed = contests.map((contest) => ({
    ...contest,
    signals: contest.signals.map((values, column) => {
      const [f1, f2] = contest.fragmentParts[column];
      const score = fragmentScore(kept('content model', f1), kept('lexicon', f2));
      return Float32Array.from(names, (name) => (name === 'fragmentScore' ? score : values[allSignals.indexOf(name)]));
    }),
  }));
  let wins = 0;
  for (let fold = 0; fold < FOLDS; fold++) {
    const isLeftOut = ({ topic }) => topics.indexOf(topic) % FOLDS === fold;
    const [judged, fitted] = [narrowed.filter(isLeftOut), narrowed.filter((contest) => !isLeftOut(contest))];
    wins += judged.length * winRate(judged, fitSoftmax(fitted, names));
  }
  return Number((wins / contests.length).toFixed(3));
}

const rows = [[], ...Object.keys(PARTS).map((part) => [part]), Object.keys(PARTS)].map((dropped) => [
  dropped.length ? `without ${dropped.join(', ')}` : 'with all three',
  { "the thesis's signals": rightFirst(THESIS, dropped), 'all signals': rightFirst(allSignals, dropped) },
]);
console.table(Object.fromEntries(rows));
