import type { Version } from '../lifecycle/version.js';
import type { Wrapper } from '../engine/profile/wrapper.js';
import type { RedisClient } from './connect.js';
import { siteKey, type SiteId } from './keys.js';
import type { Write } from './lease.js';

/** A version's rules never change. Its profile and lexicon are stored beside them, and move on. */
export function saveLearned(site: SiteId, number: number, { profile, lexicon }: Wrapper): Write {
  return ['HSET', siteKey(site, 'wrappers'), `${number}:learned`, JSON.stringify({ profile, lexicon })];
}

export function saveVersion(site: SiteId, version: Version, wrapper: Wrapper): Write[] {
  const { profile: _profile, lexicon: _lexicon, ...rules } = wrapper;
  return [
    ['HSET', siteKey(site, 'versions'), version.number, JSON.stringify(version)],
    ['HSET', siteKey(site, 'wrappers'), `${version.number}:rules`, JSON.stringify(rules)],
    saveLearned(site, version.number, wrapper),
  ];
}

/** The writes that make room for one more version. `spared` is kept whatever its age. */
export async function retireOldVersions(
  redis: RedisClient,
  site: SiteId,
  max: number,
  spared: number | undefined,
): Promise<Write[]> {
  const numbers = (await redis.hkeys(siteKey(site, 'versions'))).map(Number).sort((a, b) => b - a);
  return numbers
    .slice(max - 1)
    .filter((number) => number !== spared)
    .flatMap((number): Write[] => [
      ['HDEL', siteKey(site, 'versions'), number],
      ['HDEL', siteKey(site, 'wrappers'), `${number}:rules`, `${number}:learned`],
    ]);
}

export async function readVersionWrapper(
  redis: RedisClient,
  site: SiteId,
  number: number,
): Promise<Wrapper | undefined> {
  const [rules, learned] = await redis.hmget(siteKey(site, 'wrappers'), `${number}:rules`, `${number}:learned`);
  return rules && learned ? ({ ...JSON.parse(rules), ...JSON.parse(learned) } as Wrapper) : undefined;
}

/** Newest first. */
export async function readVersions(redis: RedisClient, site: SiteId): Promise<Version[]> {
  const versions = (await redis.hvals(siteKey(site, 'versions'))).map((json) => JSON.parse(json) as Version);
  return versions.sort((a, b) => b.number - a.number);
}
