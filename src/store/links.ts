import type { Link } from '../answers/products.js';
import type { RedisClient } from './connect.js';

const linksKey = (topic: string): string => `rewrap:{${topic}}:links`;

/** Replaces an earlier word on the same two offers. */
export async function saveLink(redis: RedisClient, topic: string, link: Link): Promise<void> {
  const pair = link.offers.map(({ site, key }) => `${site} ${key}`).sort();
  await redis.hset(linksKey(topic), pair.join(' '), JSON.stringify(link));
}

export async function readLinks(redis: RedisClient, topic: string): Promise<Link[]> {
  return (await redis.hvals(linksKey(topic))).map((json) => JSON.parse(json) as Link);
}
