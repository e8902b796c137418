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

const RULE = /^([ \t]*(?:dis)?allow[ \t]*:[ \t]*)([^#\r\n]*[^#\s])/gim;
const UNRESERVED = /[\w.~-]/;
/** An escape, or a run of what may be written either way. The delimiters `/?&=` mean something else once escaped. */
const VARIABLE = /%([\da-f]{2})|[^\w.~/?&=%-]+|%/gi;

/** The one spelling of a path in which rules and addresses are compared (RFC 9309, 2.2.2). */
function canonical(text: string): string {
  return text.replace(VARIABLE, (run, hex?: string) => {
    const bytes = hex ? Buffer.from(hex, 'hex') : Buffer.from(run);
    const sign = bytes.toString('latin1');
    return hex && UNRESERVED.test(sign) ? sign : bytes.toString('hex').toUpperCase().replace(/../g, '%$&');
  });
}

/** Within a query, a slash delimits nothing. */
const slashesInQuery = (path: string): string => path.replace(/\?.*/, (query) => query.replaceAll('%2F', '/'));

/** In a rule, `*` and a last `$` are not part of the path (RFC 9309, 2.2.3). */
function canonicalRule(rule: string): string {
  const end = rule.endsWith('$') ? '$' : '';
  const parts = rule.slice(0, rule.length - end.length).split('*');
  return slashesInQuery(parts.map(canonical).join('*')) + end;
}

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
    const text = body.toString('utf8', 0, PARSED_BYTES);
    const rules = parseRobots(
      url,
      text.replace(RULE, (_, field: string, rule: string) => field + canonicalRule(rule)),
    );
    const crawlDelayMs = Math.ceil((rules.getCrawlDelay(ROBOT_NAME) ?? 0) * 1000);
    const allows = ({ pathname, search }: URL): boolean =>
      rules.isAllowed(origin + slashesInQuery(canonical(pathname + search)), ROBOT_NAME) !== false;
    return { allows, crawlDelayMs };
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
