// Softmax regression by Adam. A candidate's score is its signals times their weights; "none of them" scores 0.
const STEPS = 100;
const RATE = 0.25;
/** How strongly a weight is held to what reason expects of it. */
const PENALTY = 0.35;
/** Reason says which way each signal points, and a small corpus may not turn it round. All others count against. */
const FAVOURING = `fragmentScore knownValues knownWords statedAsField topHeading bold headingAsBefore linkAsBefore inTitleAsBefore
  namedByMarkup namedByLabel aliasInMarkup aliasInLabel inForce full linkOfLead textCovered pricesCovered`;
/** Sure signs that few sites of a corpus show. */
const DECISIVE = ['otherAmount', 'cutShort', 'hidden', 'statedAsField', 'partOfStated', 'partOfFuller', 'spansLines'];
const expectedOf = (name) => (FAVOURING.split(/\s+/).includes(name) ? 1 : -1) * (DECISIVE.includes(name) ? 3 : 1);
/** The corpus has too few sites that lack a field, so each contest also counts this much without its right columns. */
const LACKING = 0.2;
const RIGHT = 0.9;
const USEFUL = 0.5;
/** A topic with more fields in the corpus than this counts for less than their number. */
const LARGE_TOPIC = 25;

const scoresOf = ({ signals }, weights) =>
  signals.map((values) => {
    let score = 0;
    for (let signal = 0; signal < weights.length; signal++) score += values[signal] * weights[signal];
    return score;
  });

function addGradient(gradient, contest, weights) {
  const { signals, accuracies, unrelated, importance } = contest;
  const scores = scoresOf(contest, weights);
  const [top, bestAccuracy] = [Math.max(0, ...scores), Math.max(...accuracies)];
  const odds = scores.map((score) => Math.exp(score - top));
  const wins = accuracies.map((accuracy) => accuracy >= Math.max(USEFUL, bestAccuracy - 0.02));
  const total = (counts, start) => odds.reduce((sum, each, index) => (counts(index) ? sum + each : sum), start);
  const all = total(() => true, Math.exp(-top));
  const [winning, lacking] = [
    total((index) => wins[index], 1e-300),
    total((index) => unrelated[index], Math.exp(-top)),
  ];
  // A best column that is only partly right shares its claim with "none".
  const claim = bestAccuracy >= RIGHT ? 1 : 0.6;
  signals.forEach((values, index) => {
    const error =
      odds[index] * (1 / all - (wins[index] ? claim / winning : 0) + (unrelated[index] ? LACKING / lacking : 0));
    if (Math.abs(error) < 1e-4) return;
    for (let signal = 0; signal < weights.length; signal++) gradient[signal] += importance * error * values[signal];
  });
}

/** Each field of each site counts once, however often it was tried. */
export function weighed(contests) {
  const keyOf = ({ topic, site, field }) => `${topic} ${site} ${field}`;
  const [tries, fields] = [new Map(), new Map()];
  for (const contest of contests) {
    if (!tries.has(keyOf(contest))) fields.set(contest.topic, (fields.get(contest.topic) ?? 0) + 1);
    tries.set(keyOf(contest), (tries.get(keyOf(contest)) ?? 0) + 1);
  }
  return contests.map((contest) => ({
    ...contest,
    importance: Math.min(1, Math.sqrt(LARGE_TOPIC / fields.get(contest.topic))) / tries.get(keyOf(contest)),
  }));
}

/** One weight for each of `names`. Those that are `dropped` stay 0. */
export function fitSoftmax(contests, names, dropped = []) {
  const expected = names.map((name) => (dropped.includes(name) ? 0 : expectedOf(name)));
  const [weights, momentum, spread] = [Float64Array.from(expected), names.map(() => 0), names.map(() => 0)];
  for (let step = 1; step <= STEPS; step++) {
    const gradient = weights.map((weight, signal) => (weight - expected[signal]) * PENALTY);
    for (const contest of contests) addGradient(gradient, contest, weights);
    gradient.forEach((slope, signal) => {
      momentum[signal] = 0.9 * momentum[signal] + 0.1 * slope;
      spread[signal] = 0.99 * spread[signal] + 0.01 * slope ** 2;
      const direction = momentum[signal] / (1 - 0.9 ** step) / (Math.sqrt(spread[signal] / (1 - 0.99 ** step)) + 1e-8);
      weights[signal] -= RATE * Math.min(1, (2 * (STEPS - step)) / STEPS) * direction;
      if (weights[signal] * expected[signal] <= 0) weights[signal] = 0;
    });
  }
  return weights;
}

export const FOLDS = 4;

/** Deals the topics into folds, so that each fold can be judged by a fit that saw none of its topics. */
export function foldsOf(contests) {
  const topics = [...new Set(contests.map(({ topic }) => topic))].sort();
  return Array.from({ length: FOLDS }, (_, fold) => topics.filter((_, index) => index % FOLDS === fold));
}

/** Of the fields that have a right column: how often one comes first, and the mean log of the chance given to them. */
export function judgeBlind(contests, names, dropped) {
  const judged = foldsOf(contests).flatMap((topics) => {
    const others = contests.filter(({ topic }) => !topics.includes(topic));
    const weights = fitSoftmax(others, names, dropped);
    return contests
      .filter(({ topic, accuracies }) => topics.includes(topic) && Math.max(...accuracies) >= RIGHT)
      .map((contest) => {
        const odds = scoresOf(contest, weights).map(Math.exp);
        const right = odds.reduce((sum, each, index) => sum + (contest.accuracies[index] >= RIGHT ? each : 0), 0);
        const chance = right / odds.reduce((sum, each) => sum + each, 1);
        const first = odds.indexOf(Math.max(...odds));
        return { contest, first, isRight: contest.accuracies[first] >= RIGHT, log: Math.log(Math.max(0.001, chance)) };
      });
  });
  const sumOf = (measure) => judged.reduce((sum, each) => sum + each.contest.importance * measure(each), 0);
  const meanOf = (measure) => Number((sumOf(measure) / sumOf(() => 1)).toFixed(3));
  return { rightFirst: meanOf(({ isRight }) => isRight), logChance: meanOf(({ log }) => log), judged };
}
