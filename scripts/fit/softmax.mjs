// Softmax regression by Adam. A candidate's score is its signals times the sum of its roles' weights; "none" scores 0.
import { ROLES } from '../../dist/src/engine/match/rank.js';

const STEPS = 120;
const RATE = 0.12;
/** A role's own weights have less data behind them than the shared ones, so they are held closer to 0. */
const PENALTY = { shared: 0.12, ofRole: 0.6, prior: 1 };
/** Where reason says which way a signal points, a small corpus may not turn it round. */
const against = `layout onAuxiliaryPages struck hidden frame glued spansLines unsplit looseEnds labelInside holdsPrice
  nearestProfile meanProfile longer shorter magnitudeGap fillGap distinctGap valuesPerRecordGap startGap oneWordGap
  foreignWords shapeOfOtherField shapeOfOtherText namedAsOtherField namedAside mixedMarkup likeTextLeftOut
  likeMarkupLeftOut fullerRival pricesMissed rivalEarlier rivalFuller runsOn repeatsLead uneven few`;
const favouring = `fragmentScore knownValues knownWords shape skeleton targetPattern structured marked namedByMarkup namedByElement
  namedByLabel aliasInMarkup aliasInLabel headingAsBefore linkAsBefore boldAsBefore inTitleAsBefore imageAsBefore
  withPrice textCovered pricesCovered count`;
const signed = (list, sign) => list.split(/\s+/).map((name) => [name, sign]);
/** These are sure signs that few sites of a corpus show. */
const strongly = 'rivalFuller struck introducedAsOther glued vagueDate';
const SIGNS = Object.fromEntries([...signed(against, -1), ...signed(favouring, 1), ...signed(strongly, -4)]);
const LACKING = 0.3;
const RIGHT = 0.9;
const USEFUL = 0.5;

function scoresOf({ roles, signals }, weights) {
  const summed = weights[0].map((_, signal) => roles.reduce((total, role) => total + weights[role][signal], 0));
  return signals.map((values) => {
    let score = 0;
    for (let signal = 0; signal < values.length; signal++) score += values[signal] * summed[signal];
    return score;
  });
}

const bestAccuracy = ({ accuracies }) => Math.max(...accuracies);
const isWinner = (contest, index) => contest.accuracies[index] >= Math.max(USEFUL, bestAccuracy(contest) - 0.02);

function addGradient(gradient, contest, weights, importance) {
  const scores = scoresOf(contest, weights);
  const top = Math.max(0, ...scores);
  const odds = scores.map((score) => Math.exp(score - top));
  const all = odds.reduce((total, each) => total + each, Math.exp(-top));
  const winning = odds.reduce((total, each, index) => total + (isWinner(contest, index) ? each : 0), 1e-300);
  // A best column that is only partly right shares its claim with "none".
  const claim = bestAccuracy(contest) >= RIGHT ? 1 : bestAccuracy(contest) >= USEFUL ? 0.6 : 0;
  const slope = new Float64Array(weights[0].length);
  contest.signals.forEach((values, index) => {
    const error = odds[index] / all - (isWinner(contest, index) ? (claim * odds[index]) / winning : 0);
    if (Math.abs(error) > 1e-5)
      for (let signal = 0; signal < values.length; signal++) slope[signal] += error * values[signal];
  });
  for (const role of contest.roles)
    for (let signal = 0; signal < slope.length; signal++) gradient[role][signal] += importance * slope[signal];
}

/** The same contest on a site that lacks the field. The corpus has too few such sites to teach what "none" is worth. */
function withoutRightColumns(contest) {
  const wrong = (_, index) => contest.unrelated[index];
  return { ...contest, signals: contest.signals.filter(wrong), accuracies: contest.accuracies.filter(wrong) };
}

export function fitSoftmax(contests, names, penalty = PENALTY) {
  const signalCount = names.length;
  const zeros = () => Array.from({ length: ROLES.length }, () => new Float64Array(signalCount));
  const [weights, momentum, spread] = [zeros(), zeros(), zeros()];
  // Each field of each site counts once, however often it was tried.
  const keyOf = ({ topic, site, field }) => `${topic} ${site} ${field}`;
  const tries = new Map();
  for (const contest of contests) tries.set(keyOf(contest), (tries.get(keyOf(contest)) ?? 0) + 1);
  const lacking = contests.map(withoutRightColumns);
  for (let step = 1; step <= STEPS; step++) {
    const gradient = weights.map((ofRole, role) =>
      ofRole.map((weight, signal) =>
        role ? weight * penalty.ofRole : (weight - penalty.prior * (SIGNS[names[signal]] ?? 0)) * penalty.shared,
      ),
    );
    for (const contest of contests) addGradient(gradient, contest, weights, 1 / tries.get(keyOf(contest)));
    for (const contest of lacking) addGradient(gradient, contest, weights, LACKING / tries.get(keyOf(contest)));
    gradient.forEach((ofRole, role) =>
      ofRole.forEach((slope, signal) => {
        momentum[role][signal] = 0.9 * momentum[role][signal] + 0.1 * slope;
        spread[role][signal] = 0.99 * spread[role][signal] + 0.01 * slope ** 2;
        const direction =
          momentum[role][signal] / (1 - 0.9 ** step) / (Math.sqrt(spread[role][signal] / (1 - 0.99 ** step)) + 1e-8);
        weights[role][signal] -= RATE * Math.min(1, (2 * (STEPS - step)) / STEPS) * direction;
        if (weights[role][signal] * (SIGNS[names[signal]] ?? 0) < 0) weights[role][signal] = 0;
      }),
    );
  }
  return weights;
}

/** The index of the candidate that scores highest. */
export function winnerOf(contest, weights) {
  const scores = scoresOf(contest, weights);
  return scores.indexOf(Math.max(...scores));
}

/** Of the contests that have a useful candidate, the share that a best one wins. */
export function winRate(contests, weights) {
  const winnable = contests.filter((contest) => bestAccuracy(contest) >= USEFUL);
  return winnable.filter((contest) => isWinner(contest, winnerOf(contest, weights))).length / winnable.length;
}
