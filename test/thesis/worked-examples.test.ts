// The figures that the thesis works out by hand, and its parameters.
import { contentFeatures } from '../../src/engine/match/ranker/content-model.js';
import { findCommonPattern, usefulFragments } from '../../src/engine/columns/fragments.js';
import { selectExamples } from '../../src/engine/induce/from-columns.js';
import {
  characterDistance,
  fragmentScore,
  lexiconMatch,
  lexiconTokens,
  tokenDistance,
} from '../../src/engine/match/ranker/lexicon-match.js';
import { isLayout, nearestNeighbours, similarity } from '../../src/engine/match/ranker/nearest-neighbour.js';
import { postPrune } from '../../src/engine/induce/induce.js';
import { learnCut } from '../../src/engine/columns/learn-cut.js';
import { hoeffdingBound } from '../../src/engine/page/statistics.js';
import { reduceNodes } from '../../src/engine/induce/structure.js';

test('Reduce_Nodes: 15 of 20 against 5 of 20 is significant at t = 0.2, and not at t = 0.1', () => {
  const parents = [
    { parent: 'B', records: 20, children: 15 },
    { parent: 'C', records: 20, children: 5 },
  ];
  expect(hoeffdingBound(20, 0.2)).toBeCloseTo(0.24, 3);
  expect(reduceNodes(parents)).toBe('B');
  expect(reduceNodes(parents, 0.1)).toBeUndefined();
});

test('a pattern looks w = 4 tokens to each side, and no further', () => {
  const cutFor = (text) => {
    const sample = { text, spans: [{ start: text.length - 3, end: text.length }] };
    return learnCut({ type: 'text' }, [sample], []);
  };
  expect(cutFor('- - - = - - - Ann')).toMatchObject({ cut: { left: [['=', '-', '-', '-']] }, right: [{}] });
  expect(cutFor('- - - - = - - - - Ann').right).toEqual([]);
});

test('Post_Prune drops a rule that is right less than α = 0.1 of the time, and orders the rest', () => {
  const [poor, barely, sure] = [10, 9, 0].map((wrong) => ({ correct: 1, wrong }));
  expect(postPrune([poor, barely, sure])).toEqual([sure, barely]);
});

test('a class is the target pattern when more than β = 0.8 of the values hold it', () => {
  const prices = (signed) => Array.from({ length: 10 }, (_, at) => `${at < signed ? '$' : ''}1${at}.50`);
  expect(findCommonPattern(prices(9))).toEqual(expect.arrayContaining(['<FLOAT>', '<CURRENCY>']));
  expect(findCommonPattern(prices(8))).not.toContain('<CURRENCY>');
});

test('T = 3 widens one seed into nine useful text fragments', () => {
  const fragments = usefulFragments([...'abcdSefgh'], (segment) => segment === 'S');
  expect(
    fragments
      .map(({ first, last }) => `${first}-${last}`)
      .sort()
      .join(' '),
  ).toBe('2-4 2-5 2-6 3-4 3-5 3-6 4-4 4-5 4-6');
});

test('similarity is k / max(m, n), and a neighbour closer than θ = 0.5 makes a fragment layout', () => {
  expect(similarity('Buy it for less', 'Buy it now')).toBe(2 / 4);
  const nearest = nearestNeighbours(
    ['Ships in 3 days', 'Buy it for less', 'Winter Bees'],
    ['Ships in 5 days', 'Buy it now'],
  );
  expect(nearest).toEqual([0.75, 0.5, 0]);
  expect(nearest.map(isLayout)).toEqual([true, false, false]);
});

test('the content model sees twelve features', () => {
  const features = contentFeatures('Atlas 2 for 9.50', 2);
  expect(features).toHaveLength(12);
  expect(features.slice(3)).toEqual([1 / 4, 1 / 4, 8 / 16, 1 / 16, 7 / 16, 1 / 16, 2 / 4, 1 / 4, 1]);
});

test('the two-level edit distance of PANASONIC DVDCV52 and PAN DVDRV32K is 0.521', () => {
  expect(characterDistance('PAN', 'PANASONIC')).toBeCloseTo(0.667, 3);
  expect(characterDistance('DVDCV52', 'DVDRV32K')).toBeCloseTo(0.375, 3);
  expect(tokenDistance(['PANASONIC', 'DVDCV52'], ['PAN', 'DVDRV32K'])).toBeCloseTo(0.521, 3);
  expect(lexiconMatch('PANASONIC DVDCV52', ['Mug', 'PAN DVDRV32K'].map(lexiconTokens))).toBeCloseTo(1 - 0.521, 3);
});

test('the score weighs the content model by w = 0.3 and the lexicon by the rest', () => {
  expect(fragmentScore(1, 0)).toBeCloseTo(0.3);
  expect(fragmentScore(0, 1)).toBeCloseTo(0.7);
});

test('the N = 5 best candidates are always among the examples for induction', () => {
  const best = [101, 103, 107, 109, 113];
  const candidates = Array.from({ length: 1000 }, (_, at) => ({
    text: { title: best.includes(at) ? 'Winter Bees' : `Row ${at}` },
  }));
  const lead = { name: 'title', contentModel: () => 0.5, entries: [lexiconTokens('Winter Bees')] };
  const chosen = selectExamples(candidates, { lead });
  expect(chosen.filter(({ text }) => text.title === 'Winter Bees')).toHaveLength(5);
  expect(chosen.length).toBeLessThan(100);
});
