// A contest is one field's candidate columns on one site: their signals, and how right each is.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';
import { comparable, fMeasure } from '../../bench/corpus/accuracy.mjs';
import { firstHalf, learnSites, readCorpus, sourceGroups } from '../../bench/corpus/read-corpus.mjs';
import { assignColumns } from '../../dist/src/engine/match/ranker/assign.js';
import { f1, f2 } from '../../dist/src/engine/match/ranker/content-signals.js';
import { gatherKnowledge } from '../../dist/src/engine/match/knowledge.js';
import { DEFAULT_TUNING, SIGNALS } from '../../dist/src/engine/match/ranker/rank.js';
import { regionsOf, usablePages } from '../../dist/src/engine/trust/sample.js';
import { weighed } from './softmax.mjs';

const textsOf = (entries) => entries.map(({ text }) => text);

const names = new WeakMap();
function namesOf(field, record, name) {
  if (!names.has(record)) names.set(record, comparable(field, record[name]));
  return names.get(record);
}

/** The answer that each of an observation's records stands for, going by its lead. */
function answersFor({ territories, lead, knowledge }) {
  const taken = new Set();
  return territories.map(({ tree }, index) => {
    if (knowledge.single) return tree.page.records[0];
    const { name, field } = knowledge.lead;
    const [shown] = comparable(field, textsOf(lead[index]));
    const matches = (record) =>
      namesOf(field, record, name).some(
        (value) => value.includes(shown.slice(0, 30).replace(/\.+$/, '')) || shown.includes(value),
      );
    const same = tree.page.records.filter(matches);
    const answer = same.find((record) => !taken.has(record)) ?? same[0];
    taken.add(answer);
    return answer;
  });
}

function accuracyOf({ candidate, known: { name, field }, trees }, answers) {
  if (answers) {
    return fMeasure(
      answers.flatMap((answer, index) =>
        answer ? [[comparable(field, textsOf(candidate.entries[index])), comparable(field, answer[name])]] : [],
      ),
    );
  }
  const all = candidate.entries.flat();
  return fMeasure(
    trees.map((tree) => [
      comparable(field, textsOf(all.filter(({ cell }) => cell.tree === tree))),
      tree.page.records.flatMap((record) => comparable(field, record[name])),
    ]),
  );
}

function contestOf(ranked) {
  const [{ observation }] = ranked;
  const answers = observation.lead || observation.knowledge.single ? answersFor(observation) : undefined;
  // Among the wrong records no column is right or wrong.
  if (answers && answers.filter(Boolean).length < 0.6 * answers.length) return undefined;
  const accuracies = ranked.map((each) => accuracyOf(each.observation, answers));
  const winner = ranked[accuracies.indexOf(Math.max(...accuracies))].observation;
  const shown = winner.sample.map(({ text }) => text.slice(0, 15));
  // A site that shows any price does not lack one.
  const echoes = ({ text }) =>
    shown.some((value) => text.includes(value) || value.includes(text)) ||
    (observation.known.field.type === 'price' && /\p{Sc}/u.test(text));
  return {
    field: observation.known.name,
    signals: ranked.map(({ signals }) => Float32Array.from(signals)),
    fragmentParts: ranked.map((each) => [f1(each.observation), f2(each.observation)]),
    accuracies,
    unrelated: ranked.map((each, index) => accuracies[index] < 0.05 && !each.observation.all.some(echoes)),
    samples: ranked.map(({ observation: { sample, all } }) => `${all.length}× ${sample[0].text}`),
  };
}

function collectContests(wrappers) {
  const sites = [...wrappers.keys()];
  return sites.flatMap((site) => {
    const regions = regionsOf(usablePages(firstHalf(site.pages)));
    const contests = [];
    const { many, editions } = sourceGroups(site, sites);
    for (const group of [...many, ...editions]) {
      const sources = group.map((source) => wrappers.get(source));
      const fields = Object.assign({}, ...sources.map((source) => source.fields));
      const onRanked = (ranked) => ranked.length && contests.push(contestOf(ranked));
      assignColumns(gatherKnowledge(sources, fields, sources[0].key), regions, { ...DEFAULT_TUNING, onRanked });
    }
    return contests.filter(Boolean).map((contest) => ({ ...contest, topic: site.topic, site: site.name }));
  });
}

const CACHE = new URL('../../.cache/contests', import.meta.url);

/** The contests of the corpus that a command line names, or with --cached those that were measured last. */
export function contestsOf([corpus, flag]) {
  if (!corpus) throw new Error('Name the folder of a labelled corpus.');
  if (flag !== '--cached' || !existsSync(CACHE)) {
    mkdirSync(new URL('.', CACHE), { recursive: true });
    writeFileSync(
      CACHE,
      serialize({ names: Object.keys(SIGNALS), contests: collectContests(learnSites(readCorpus(corpus))) }),
    );
  }
  const measured = deserialize(readFileSync(CACHE));
  return { names: measured.names, contests: weighed(measured.contests) };
}
