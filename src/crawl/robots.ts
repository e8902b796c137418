import { createRequire } from 'node:module';
import type { Client, Manners } from './client.js';
import { FetchError } from './fetch-error.js';
import { ROBOT_NAME } from './site-headers.js';

// The package's types describe an ES default export that its CommonJS code does not have.
const parseRobots: typeof import('robots-parser').default = createRequire(import.meta.url)('robots-parser');

export interface Robots {
  allows(url: URL): boolean;
  crawlDelayMs: number;
}

export type RobotsCache = (origin: string, client: Client, pacing: Manners) => Promise<Robots>;

/** RFC 9309 allows up to a day. */
const FRESH_MS = 3_600_000;
/** RFC 9309 asks for at least 500 KiB. */
const PARSED_BYTES = 512 * 1024;
const NO_RULES: Robots = { allows: () => true, crawlDelayMs: 0 };

async function fetchRobots(origin: string, client: Client, pacing: Manners): Promise<Robots> {
  const url = `${origin}/robots.txt`;
  try {
    const { status, body } = await client.request({ url }, pacing);
    if (status >= 500 || status === 429) {
      throw new FetchError(
        'robots-unavailable',
        `${url} answered with HTTP status ${status}, so nothing there is crawled.`,
        url,
      );
    }
    if (status >= 300) return NO_RULES;
    const rules = parseRobots(url, body.toString('utf8', 0, PARSED_BYTES));
    const crawlDelayMs = Math.ceil((rules.getCrawlDelay(ROBOT_NAME) ?? 0) * 1000);
    return { allows: ({ href }) => rules.isAllowed(href, ROBOT_NAME) !== false, crawlDelayMs };
  } catch (error) {
    if (error instanceof FetchError && error.code === 'too-many-redirects') return NO_RULES;
    throw error;
  }
}

/** Each origin's rules, for an hour. A failure is not kept, so the next try asks again. */
export function robotsCache(): RobotsCache {
  const known = new Map<string, Robots>();
  // Kept by client, so that one site's proxy, time-out or cancelled run cannot fail another site.
  const asked = new WeakMap<Client, Map<string, Promise<Robots>>>();

  async function learn(origin: string, client: Client, pacing: Manners): Promise<Robots> {
    const robots = await fetchRobots(origin, client, pacing);
    known.set(origin, robots);
    setTimeout(() => known.delete(origin), FRESH_MS).unref();
    return robots;
  }

  return async (origin, client, pacing) => {
    const robots = known.get(origin);
    if (robots) return robots;
    const pending = asked.get(client) ?? new Map<string, Promise<Robots>>();
    asked.set(client, pending);
    const answer = pending.get(origin) ?? learn(origin, client, pacing).finally(() => pending.delete(origin));
    pending.set(origin, answer);
    return answer;
  };
}
