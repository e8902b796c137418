import { marksOf } from '../page/marks.js';
import { isLabel } from '../wrapper/conditions.js';
import type { Rule, RuleSet } from '../wrapper/wrapper.js';
import { isNameMark, isNegatable, negated, OF_TEXT, toCondition, type Candidate } from './candidate-conditions.js';
import { both, countBoth, either, hasBit, indicesOf, without, type Bits, type Pool } from './pool.js';
import { best, spread, uniqueBy } from '../page/statistics.js';

/** The nodes that rules should find and those they must not. Others do not matter. */
export interface Instances {
  pool: Pool;
  positive: Bits;
  negative: Bits;
}

export interface ScoredRule {
  conditions: Candidate[];
  tag: string;
  covers: Bits;
  correct: number;
  wrong: number;
}

/** The thesis's α: a rule that is right less often than this is pruned. */
const MIN_PRECISION = 0.1;
const MAX_CONDITIONS = 4;
const MAX_RULES = 6;
const BEAM_WIDTH = 6;
/** A wrong value is worse than a missing one. */
const WRONG_PENALTY = 1.2;
const COST_PENALTY = 0.15;
const MAX_EXTRA_COST = 0.8;
const [NESTING, ORDER, NEIGHBOURS] = ['nesting', 'order', 'neighbours'];

/** A further rule for fewer records than this rests on an accident, unless it goes by their markup. */
const MIN_BORNE_OUT = 3;
const OF_NEIGHBOURS = ['follows', 'precedes', 'holds', 'right', 'nthLast', 'starts', 'contains'];

const leansOnNeighbour = ({ test, value }: Candidate): boolean =>
  OF_NEIGHBOURS.includes(test) || (OF_TEXT.has(test) && !isLabel(value));
const isSturdy = ({ test, value, not }: Candidate): boolean =>
  !not && (test === 'is' || test === 'within' || test === 'path' || isLabel(value));
const isName = ({ test, value, not }: Candidate): boolean =>
  !not && (test === 'is' || test === 'within') && isNameMark(value);
const wrongIn = (rules: ScoredRule[]): number => rules.reduce((total, { wrong }) => total + wrong, 0);
const costOf = ({ conditions }: ScoredRule): number => conditions.reduce((total, { cost }) => total + cost, 0);
const precisionOf = ({ correct, wrong }: Pick<ScoredRule, 'correct' | 'wrong'>): number =>
  correct / Math.max(1, correct + wrong);
const worth = (rule: ScoredRule): number => rule.correct - WRONG_PENALTY * rule.wrong - COST_PENALTY * costOf(rule);
/** Ranks unfinished rules: the thesis's wrong / correct, leaning to rules that keep their correct matches. */
const promise = (rule: ScoredRule): number => 4 * Math.log(rule.correct) - Math.log1p(rule.wrong) - 0.4 * costOf(rule);

/** Generate_And_Test: a beam search for the best conjunction of the conditions that hold at one uncovered seed. */
function generateAndTest({ pool, positive, negative }: Instances, seed: number, banned: Set<string>): ScoredRule {
  const { tree, node } = pool.members[seed];
  const tag = tree.tag[node].name;
  const allowed = (candidate: Candidate): boolean =>
    !banned.has(groundOf(candidate)) &&
    !banned.has(frailtyOf(candidate)) &&
    !(banned.has(NEIGHBOURS) && leansOnNeighbour(candidate));
  const covers = pool.where((member) => member.tree.tag[member.node].name === tag);
  const own = pool.candidatesOf(seed).filter(allowed);
  let top: ScoredRule = {
    conditions: [],
    tag,
    covers,
    correct: countBoth(covers, positive),
    wrong: countBoth(covers, negative),
  };
  let beam = top.wrong ? [top] : [];
  for (let length = 0; length < MAX_CONDITIONS && beam.length; length++) {
    const longer: ScoredRule[] = [];
    for (const rule of beam) {
      const [right, mistaken] = [both(rule.covers, positive), both(rule.covers, negative)];
      const exclusions = (
        rule === beam[0] && (length || rule.wrong < rule.correct) ? spread(indicesOf(mistaken), 2) : []
      )
        .flatMap((index) => pool.candidatesOf(index))
        .filter((candidate) => allowed(candidate) && isNegatable(candidate) && !hasBit(pool.covered(candidate), seed))
        .map(negated);
      for (const candidate of [...own, ...exclusions]) {
        const bits = pool.covered(candidate);
        const wrong = countBoth(mistaken, bits);
        if (wrong === rule.wrong) continue;
        const correct = countBoth(right, bits);
        if (correct > worth(top))
          longer.push({ tag, covers: rule.covers, conditions: [...rule.conditions, candidate], correct, wrong });
      }
    }
    const narrow = (rule: ScoredRule): ScoredRule => ({
      ...rule,
      covers: both(rule.covers, pool.covered(rule.conditions[length])),
    });
    const leader = best(longer, worth);
    if (leader && worth(leader) > worth(top)) top = narrow(leader);
    const open = longer.filter((rule) => rule.wrong > 0 && rule.correct - COST_PENALTY * costOf(rule) > worth(top));
    open.sort((one, other) => promise(other) - promise(one));
    beam = uniqueBy(open, ({ correct, wrong }) => `${correct} ${wrong}`)
      .slice(0, BEAM_WIDTH)
      .map(narrow);
  }
  return top;
}

/** Post_Prune: drops the rules whose precision is under α and puts the most precise first. */
export function postPrune<T extends Pick<ScoredRule, 'correct' | 'wrong'>>(rules: T[]): T[] {
  return rules
    .filter((rule) => precisionOf(rule) >= MIN_PRECISION)
    .sort((one, other) => precisionOf(other) - precisionOf(one));
}

/** Sequential covering: learns the best rule, sets aside what it covers, and goes on with the rest. */
export function sequentialCovering(instances: Instances, banned: Set<string> = new Set()): ScoredRule[] {
  const rules: ScoredRule[] = [];
  let uncovered = instances.positive;
  while (rules.length < MAX_RULES && countBoth(uncovered, uncovered)) {
    const [seed, second] = spread(indicesOf(uncovered), 2);
    const grow = (from: number): ScoredRule => generateAndTest({ ...instances, positive: uncovered }, from, banned);
    const first = grow(seed);
    const isPerfect = !first.wrong && first.correct === countBoth(uncovered, uncovered);
    const rule = isPerfect || second === undefined ? first : (best([first, grow(second)], worth) as ScoredRule);
    // What is left are odd records, and a rule for them would do more harm than good.
    if (rules.length && rule.wrong >= rule.correct) break;
    if (rules.length && rule.correct < MIN_BORNE_OUT && !rule.conditions.every(isSturdy)) break;
    rules.push(rule);
    uncovered = without(uncovered, rule.covers);
  }
  return postPrune(rules);
}

/** What a condition rests on. Two rules that share a ground fail together. */
function groundOf({ test, up, value }: Candidate): string {
  if (test === 'path' || ((test === 'is' || test === 'within') && /^[\w<]/.test(value))) return 'tags';
  if (OF_TEXT.has(test) && !isLabel(value)) return `text ${value}`;
  return /^[.#[]./.test(value) && value !== '#text' ? value : `${test} ${up} ${value}`;
}

/** The change of a page that breaks every condition of a kind: a further element around the node, or a missing one beside it. */
function frailtyOf({ test, up, value }: Candidate): string {
  if (test === 'is') return up > 0 ? NESTING : '';
  if (test === 'label' || test === 'left' || test === 'opens')
    return isLabel(value) || (test === 'opens' && !up) ? '' : ORDER;
  return ['nth', 'nthLast', 'follows', 'precedes', 'right'].includes(test) ? ORDER : '';
}

function fMeasure(rules: ScoredRule[], { positive, negative }: Instances): number {
  if (!rules.length) return 0;
  const covers = rules.map((rule) => rule.covers).reduce(either);
  const correct = countBoth(covers, positive);
  return (2 * correct) / (correct + countBoth(covers, negative) + countBoth(positive, positive));
}

/** A page that shows no look-alike lets a vague rule pass. The name that all its matches bear keeps later ones out. */
function named(rule: ScoredRule, { pool, positive }: Instances): ScoredRule {
  const right = both(rule.covers, positive);
  if (rule.conditions.some((each) => isName(each) || isLabel(each.value)) || rule.correct < MIN_BORNE_OUT) return rule;
  const [first, second] = indicesOf(right).map((index) => pool.members[index]);
  // What an element around the whole list is called may be this page's alone.
  const own = new Set<string>();
  for (
    let at = first.node;
    at > 0 && !(first.tree === second.tree && first.tree.holds(at, second.node));
    at = first.tree.parent[at]
  )
    for (const mark of marksOf(first.tree, at)) own.add(mark);
  const shared = pool
    .candidatesOf(first.index)
    .filter(
      (each) => isName(each) && own.has(each.value) && countBoth(right, pool.covered(each)) === countBoth(right, right),
    );
  const name = best(shared, ({ cost }) => -cost);
  return name ? { ...rule, conditions: [...rule.conditions, name] } : rule;
}

const toRule = ({ tag, conditions }: ScoredRule): Rule => ({ tag, conditions: conditions.map(toCondition) });

/** Learns up to `count` rule sets that each do the job on other grounds, so that they can outvote one that fails. */
export function induceVoters(instances: Instances, count: number): RuleSet[] {
  const banned = new Set<string>();
  const sets: ScoredRule[][] = [];
  const positives = countBoth(instances.positive, instances.positive);
  while (sets.length < count) {
    const rules = sequentialCovering(instances, banned);
    const [first = rules] = sets;
    const spare = positives >= 12 ? 1 : 0;
    if (!rules.length || rules.length > first.length + spare) break;
    if (fMeasure(rules, instances) < fMeasure(first, instances) - 0.02 || wrongIn(rules) > wrongIn(first)) break;
    // One node bears out any rule, so there a flimsy one must not outvote a sturdy one.
    if (positives === 1 && costOf(rules[0]) > costOf(first[0]) + MAX_EXTRA_COST) break;
    sets.push(rules);
    const grounds = rules.flatMap(
      ({ conditions }) =>
        best(conditions, (candidate) => -countBoth(instances.pool.covered(candidate), instances.negative)) ?? [],
    );
    if (!grounds.length) break;
    // Two sets that rest on what stood nearby on the taught page would outvote a sound one together.
    if (count === 3 && !first.some(({ conditions }) => conditions.some(leansOnNeighbour))) banned.add(NEIGHBOURS);
    for (const candidate of grounds) {
      banned.add(groundOf(candidate));
      if (frailtyOf(candidate) === NESTING) banned.add(NESTING);
      // Values have labels because some may be missing, and then their order says nothing.
      if (
        sets.length === 1 &&
        OF_TEXT.has(candidate.test) &&
        (isLabel(candidate.value) || (candidate.test === 'label' && positives > 1))
      )
        banned.add(ORDER).add(NEIGHBOURS);
    }
  }
  return sets
    .slice(0, sets.length - 1 + (sets.length % 2))
    .map((rules) => rules.map((rule) => toRule(named(rule, instances))));
}
