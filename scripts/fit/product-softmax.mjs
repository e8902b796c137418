// Softmax regression over a contest's candidates and "none of them". A candidate is { signals, right }.
const STEPS = 250;
const RATE = 0.1;

const scoreOf = ({ signals }, weights) =>
  Object.entries(signals).reduce((total, [name, value]) => total + value * (weights[name] ?? 0), weights.any);

/** `signs` gives the way that reason says a signal points. A few shops may not turn it round, and it is the prior. */
export function fit(contests, signs, penalty) {
  const names = ['any', ...new Set(contests.flatMap((contest) => Object.keys(contest[0]?.signals ?? {})))];
  const rows = contests.map((contest) =>
    contest.map(({ signals }) => Float64Array.from(names, (name) => signals[name] ?? 1)),
  );
  const priors = names.map((name) => signs[name] ?? 0);
  const [weights, momentum, spread] = [[...priors], priors.map(() => 0), priors.map(() => 0)];
  for (let step = 1; step <= STEPS; step++) {
    const gradient = weights.map((weight, at) => (at ? penalty : penalty / 10) * (weight - priors[at]));
    contests.forEach((contest, index) => {
      const odds = rows[index].map((row) => Math.exp(row.reduce((total, value, at) => total + value * weights[at], 0)));
      const all = odds.reduce((total, each) => total + each, 1);
      const winning = odds.reduce((total, each, at) => total + (contest[at].right ? each : 0), 0);
      rows[index].forEach((row, candidate) => {
        const error = odds[candidate] / all - (contest[candidate].right ? odds[candidate] / winning : 0);
        if (Math.abs(error) > 1e-5) row.forEach((value, at) => (gradient[at] += error * value));
      });
    });
    gradient.forEach((slope, at) => {
      momentum[at] = 0.9 * momentum[at] + 0.1 * slope;
      spread[at] = 0.99 * spread[at] + 0.01 * slope ** 2;
      const direction = momentum[at] / (1 - 0.9 ** step) / (Math.sqrt(spread[at] / (1 - 0.99 ** step)) + 1e-8);
      weights[at] -= RATE * Math.min(1, (2 * (STEPS - step)) / STEPS) * direction;
      if (weights[at] * priors[at] < 0) weights[at] = 0;
    });
  }
  return Object.fromEntries(names.map((name, at) => [name, Number(weights[at].toFixed(2))]));
}

/** Whether the likeliest candidate is right, or "none" wins where none is. */
export function isWon(contest, weights) {
  const scores = contest.map((candidate) => scoreOf(candidate, weights));
  const top = Math.max(...scores);
  return contest.some(({ right }) => right) ? contest[scores.indexOf(top)].right && top > 0 : top < 0;
}

/** The negative logarithm of the chance given to what is right. */
export function lossOf(contest, weights) {
  const oddsOf = (some) => some.reduce((total, candidate) => total + Math.exp(scoreOf(candidate, weights)), 0);
  return -Math.log((oddsOf(contest.filter(({ right }) => right)) || 1) / (1 + oddsOf(contest)));
}
