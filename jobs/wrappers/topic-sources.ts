import type { RedisClient } from '../../src/store/connect.js';
import { readStatus } from '../../src/store/site-status.js';
import { readVersions } from '../../src/store/versions.js';
import type { Wrapper } from '../../src/engine/profile/wrapper.js';
import { detailOf, liveSites, readSiteWrapper, type Site } from '../site.js';

export interface Source {
  site: string;
  version: number;
  wrapper: Wrapper;
}

/** Adapting takes longer with each source, and gains little from the thirteenth. */
const MAX_SOURCES = 12;

async function sourceOf(redis: RedisClient, site: Site, version: number): Promise<Source[]> {
  const wrapper = await readSiteWrapper(redis, site, version);
  return wrapper ? [{ site: site.name, version, wrapper }] : [];
}

/**
 * What a topic's sites can teach: each one's newest version that is past probation. Those that read the most fields come
 * first, and among them those that a person taught.
 */
export async function topicSources(redis: RedisClient, sites: Site[]): Promise<Source[]> {
  const states = await Promise.all(sites.map(async (site) => ({ site, state: (await readStatus(redis, site)).state })));
  const best = states
    .filter(({ state }) => state.proven !== undefined)
    .sort(
      (a, b) => a.state.lacks.length - b.state.lacks.length || Number(!a.state.examples) - Number(!b.state.examples),
    )
    .slice(0, MAX_SOURCES);
  const sources = best.map(({ site, state }) => sourceOf(redis, site, state.proven!));
  return (await Promise.all(sources)).flat();
}

/** A site's own earlier versions, the newest first. They know the fields that its topic had, lost and has again. */
export async function formerSelves(redis: RedisClient, site: Site): Promise<Source[]> {
  const { withdrawn } = (await readStatus(redis, site)).state;
  const kept = (await readVersions(redis, site)).filter(({ number }) => !withdrawn.includes(number));
  const sources = kept.slice(0, MAX_SOURCES).map(({ number }) => sourceOf(redis, site, number));
  return (await Promise.all(sources)).flat();
}

export async function siblingsOf(redis: RedisClient, site: Site): Promise<Site[]> {
  const sites = await liveSites(redis, site.topic);
  return sites.flatMap((each) => (site.list ? (detailOf(each) ?? []) : each)).filter(({ name }) => name !== site.name);
}
