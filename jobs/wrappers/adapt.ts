import { digestOf } from '../../src/changes/digest.js';
import { readPages } from '../../src/store/pages.js';
import { readStatus, setProblem } from '../../src/store/site-status.js';
import { awaitSource } from '../../src/store/proposals.js';
import { lackedFields } from '../../src/engine/wrapper/wrapper.js';
import type { Wrapper } from '../../src/engine/profile/wrapper.js';
import type { JobContext } from '../context.js';
import { isOfProducts, proposeFirst } from './first-version.js';
import { saveFound } from './found-settings.js';
import { awaitsLearning } from './learn.js';
import { knowsField, newFields, obsoleteFields, pickFields, readSiteWrapper, requireSite, type Site } from '../site.js';
import { attempt, isDue, reportingProblems } from './attempt.js';
import { settleProposal } from './settle-proposal.js';
import { showOutcome } from '../notify/sync-alerts.js';
import { teachingPages, withAuxiliaryPages } from './teaching.js';
import { formerSelves, siblingsOf, topicSources, type Source } from './topic-sources.js';

const namesOf = (sources: Source[]): string[] => sources.map(({ site, version }) => `${site} ${version}`);
const wrappersOf = (sources: Source[]): Wrapper[] => sources.map(({ wrapper }) => wrapper);

/** Whether one of the sites is about to be learned from its examples, and so will soon have something to teach. */
async function isLessonDue({ redis }: JobContext, sites: Site[]): Promise<boolean> {
  for (const site of sites.filter(({ examples }) => examples)) {
    const { state, problem, paused } = await readStatus(redis, site);
    if (awaitsLearning(site, state) && !problem && !paused) return true;
  }
  return false;
}

/** Gives a site without examples its first wrapper, from what is known of products and from its topic's other sites. */
async function adaptSite(context: JobContext, site: Site): Promise<void> {
  const { redis } = context;
  const siblings = await siblingsOf(redis, site);
  const sources = await topicSources(redis, siblings);
  if (sources.length === 0 && !isOfProducts(site)) {
    const message = `It has no examples, and no other site of "${site.topic}" has a wrapper to adapt. Give one of them examples.`;
    if (!siblings.some(({ examples }) => examples)) await setProblem(redis, site, { kind: 'broken', message });
    return;
  }
  if (sources.length === 0 && (await isLessonDue(context, siblings))) return;
  if (!(await isDue(context, site, 'adapt'))) return;
  const pages = await teachingPages(context, site);
  const input = digestOf([namesOf(sources), site.fields, site.settings, pages.map(({ html }) => html).sort()]);
  if (!(await isDue(context, site, 'adapt', input))) return;

  const result = await attempt(context, site, { kind: 'adapt', input }, async () => {
    const known = site.list ? await withAuxiliaryPages(context, site, pages, []) : pages;
    const sight = await proposeFirst(context, site, wrappersOf(sources), known);
    const { proposal, remarks } = sight;
    if (proposal.wrapper) await saveFound(redis, site.name, sight.found);
    const evidence = [
      ...proposal.evidence,
      ...remarks.map((message) => ({ code: 'look', supports: proposal.wrapper !== null, message })),
    ];
    const task = { origin: 'adapt' as const, from: undefined, pages: site.list ? pages : sight.pages };
    return settleProposal(context, await requireSite(redis, site.name), { ...proposal, evidence }, task);
  });
  const { state, review } = await readStatus(redis, site);
  const isSettled = state.current !== undefined || review !== undefined;
  await setProblem(
    redis,
    site,
    isSettled ? undefined : { kind: 'broken', message: `${result} Give the site examples.` },
  );
}

/** Brings a wrapper up to the topic's fields, as far as its own past and other sites can teach them. Its own rules stay. */
async function extendSite(context: JobContext, site: Site, wrapper: Wrapper, version: number): Promise<void> {
  const { redis, engine } = context;
  const teaches = (source: Source, name: string): boolean =>
    knowsField(source.wrapper, site, name) && !lackedFields(source.wrapper).includes(name);
  const awaited = newFields(wrapper, site);
  const all =
    awaited.length > 0
      ? [...(await formerSelves(redis, site)), ...(await topicSources(redis, await siblingsOf(redis, site)))]
      : [];
  const sources = all.filter((source) => awaited.some((name) => teaches(source, name)));
  // The rule of a field whose type has changed stays until there is a new one: the edit may be undone.
  if (sources.length === 0 && obsoleteFields(wrapper, site).every((name) => awaited.includes(name))) return;

  const fields = pickFields(
    site.fields,
    (name) => !awaited.includes(name) || sources.some((each) => teaches(each, name)),
  );
  const input = digestOf([version, namesOf(sources), fields]);
  const pages = await readPages(redis, site, 'healthy', 'examples');
  if (pages.length === 0 || !(await isDue(context, site, 'adapt', input))) return;
  await attempt(context, site, { kind: 'adapt', input }, async () => {
    const wrappers = wrappersOf(sources);
    const taught = wrappers.length > 0 ? await withAuxiliaryPages(context, site, pages, wrappers) : pages;
    const proposal = await engine.run('extend', wrapper, fields, wrappers, taught);
    return settleProposal(context, site, proposal, { origin: 'extend', from: version, pages });
  });
}

export async function adapt(context: JobContext, site: Site): Promise<void> {
  const { redis } = context;
  const { state } = await readStatus(redis, site);
  const wrapper = await readSiteWrapper(redis, site, state.current);
  // Examples come first, and a broken site is repaired before it is asked for more.
  if (awaitsLearning(site, state, site.partOf ? undefined : wrapper)) return;
  if (wrapper && state.lastRun?.verdict.status === 'broken' && obsoleteFields(wrapper, site).length === 0) return;
  // Before the sources are read, so that one that arrives in between is not missed.
  if (!wrapper || newFields(wrapper, site).length > 0) await awaitSource(redis, site);
  await reportingProblems(context, site, async () => {
    await (wrapper ? extendSite(context, site, wrapper, state.current!) : adaptSite(context, site));
    await showOutcome(context, site);
  });
}
