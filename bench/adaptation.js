// Repair and adaptation on a labelled corpus (see corpus/read-corpus.mjs), against the gate's setting:
//
//   node bench/adaptation.js CORPUS [redesign|one|many]...
//
// Each topic is judged with the weights that scripts/fit-weights.mjs fitted without it, so run that first.
import { readFileSync } from 'node:fs';
import { adaptTuned } from '../dist/src/engine/adapt.js';
import { DEFAULT_TUNING } from '../dist/src/engine/match/rank.js';
import { repairTuned } from '../dist/src/engine/repair.js';
import { check } from '../dist/src/index.js';
import { mean, share } from '../dist/src/engine/page/statistics.js';
import { accuracyOf } from './corpus/accuracy.mjs';
import { firstHalf, learnSites, readCorpus, sourceGroups } from './corpus/read-corpus.mjs';

const SETTINGS = [...new Set([0, 0.3, 0.5, 0.6, 0.7, 0.8, DEFAULT_TUNING.minChance])].sort();

const [corpus, ...wanted] = process.argv.slice(2);
if (!corpus) throw new Error('Name the folder of a labelled corpus.');
const sites = readCorpus(corpus);
const wrappers = learnSites(sites);

function tuningFor({ topic }) {
  const weights = JSON.parse(readFileSync(new URL(`../.cache/weights/${topic}.json`, import.meta.url)));
  return { weights, minChance: 0 };
}

function afterRedesign([wrapper], site) {
  const passes = ['healthy', 'drifting'].includes(check(wrapper, site.pages).status);
  if (passes) return { wrapper, trusted: true, evidence: [] };
  return repairTuned(tuningFor(site), wrapper, site.pages.length > 2 ? site.pages.slice(0, -1) : site.pages);
}

const adapted = (sources, site) => adaptTuned(tuningFor(site), sources, firstHalf(site.pages));

const TASKS = {
  redesign: { groups: 'editions', propose: afterRedesign },
  one: { groups: 'one', propose: adapted },
  many: { groups: 'many', propose: adapted },
};

function outcomeOf(propose, group, site) {
  const sources = group.map((source) => wrappers.get(source));
  const { wrapper, trusted, evidence } = propose(sources, site);
  const fields = Object.entries(site.fields).filter(([name]) => group.some((source) => name in source.fields));
  const chances = evidence.flatMap(({ message }) => /chance is (\d+)%/.exec(message)?.[1] ?? []);
  return { ...accuracyOf(wrapper, fields, site.pages), trusted, chance: Math.min(100, ...chances) / 100 };
}

for (const name of wanted.length ? wanted : Object.keys(TASKS)) {
  const { groups, propose } = TASKS[name];
  const outcomes = sites.flatMap((site) =>
    sourceGroups(site, sites)[groups].map((group) => outcomeOf(propose, group, site)),
  );
  const part = (holds) => Number(share(outcomes, holds).toFixed(3));
  const field = mean(outcomes.map((outcome) => outcome.field)).toFixed(3);
  console.log(`${name}: ${outcomes.length} cases, field F ${field}, best wrapper right ${part(({ right }) => right)}`);
  const rowAt = (least) => {
    const publishes = ({ trusted, chance }) => trusted && chance >= least;
    return {
      right: part((outcome) => publishes(outcome) && outcome.right),
      held: part((outcome) => !publishes(outcome)),
      wrong: part((outcome) => publishes(outcome) && !outcome.right),
    };
  };
  console.table(Object.fromEntries(SETTINGS.map((least) => [`least chance ${least}`, rowAt(least)])));
}
