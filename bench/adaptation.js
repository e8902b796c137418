// Repair and adaptation on a labelled corpus (see corpus/read-corpus.mjs), and what each finding of the gate holds back:
//
//   node bench/adaptation.js CORPUS [redesign|one|many]...
//
// Each topic is judged with the weights that scripts/fit-weights.mjs fitted without it, so run that first.
import { readFileSync } from 'node:fs';
import { adaptTuned } from '../dist/src/engine/adapt.js';
import { mean, share } from '../dist/src/engine/page/statistics.js';
import { repairTuned } from '../dist/src/engine/repair.js';
import { check } from '../dist/src/index.js';
import { accuracyOf } from './corpus/accuracy.mjs';
import { firstHalf, learnSites, readCorpus, sourceGroups } from './corpus/read-corpus.mjs';

const [corpus, ...wanted] = process.argv.slice(2);
if (!corpus) throw new Error('Name the folder of a labelled corpus.');
const wrappers = learnSites(readCorpus(corpus));
const sites = [...wrappers.keys()];

const tuningFor = ({ topic }) => ({
  weights: JSON.parse(readFileSync(new URL(`../.cache/weights/${topic}.json`, import.meta.url))),
});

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
  const doubts = evidence.flatMap(({ supports, code }) => (supports ? [] : [code]));
  return { ...accuracyOf(wrapper, fields, site.pages), trusted, doubts };
}

for (const name of wanted.length ? wanted : Object.keys(TASKS)) {
  const { groups, propose } = TASKS[name];
  const outcomes = sites.flatMap((site) =>
    sourceGroups(site, sites)[groups].map((group) => outcomeOf(propose, group, site)),
  );
  const [right, wrong] = [true, false].map((kind) => share(outcomes, (each) => each.trusted && each.right === kind));
  const field = mean(outcomes.map((outcome) => outcome.field));
  console.log(`${name}: ${outcomes.length} cases, field F ${field.toFixed(3)}`);
  console.log(`published right ${right.toFixed(3)}, wrong ${wrong.toFixed(3)}`);
  const heldBy = (code, kind) => outcomes.filter((each) => each.doubts.includes(code) && each.right === kind).length;
  const codes = [...new Set(outcomes.flatMap(({ doubts }) => doubts))];
  console.table(
    Object.fromEntries(
      codes.map((code) => [code, { 'holds wrong': heldBy(code, false), 'holds right': heldBy(code, true) }]),
    ),
  );
}
