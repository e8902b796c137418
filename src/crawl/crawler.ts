import { setTimeout as sleep } from 'node:timers/promises';
import type { BasicCrawlerOptions } from '@crawlee/basic';
import { openClient, type PageRequest } from './client.js';
import { decodePage } from './decode.js';
import type { Resource } from './exchange.js';
import { errorOfStatus, FetchError, type FetchErrorCode } from './fetch-error.js';
import { signedIn } from './login/signed-in.js';
import { goodManners } from './manners.js';
import type { Network } from './network.js';
import { render, type Rendered } from './render.js';
import { DEFAULT_CONCURRENCY, DEFAULT_DELAY_MS, type CrawlSettings } from './settings.js';

export interface CrawlContext {
  network: Network;
  signal?: AbortSignal;
}

/** What a visit can do. A FetchError that it lets pass is retried if that may help. */
export interface Visit<Task> {
  /** Returns a success or a 304, and throws for any other status. */
  request(request: PageRequest): Promise<Resource>;
  /** The answer as a page, rendered if the site needs that. */
  open(answer: Resource): Promise<Rendered>;
  add(task: Task): void;
  /** Gives up the tasks that have not begun. */
  stop(): void;
}

export interface CrawlPlan<Task> {
  first: Task[];
  visit(task: Task, tools: Visit<Task>): Promise<void>;
  /** Called after the last try. */
  failed(task: Task, error: FetchError): void | Promise<void>;
}

const MAX_RETRIES = 2;
const FIRST_BACK_OFF_MS = 400;
/** After this many pages in a row have used up their retries, the site is taken to be down. */
const MAX_OUTAGES = 8;
const ENDS_CRAWL: FetchErrorCode[] = ['retry-later', 'login-refused', 'no-login-form'];
/** Each request has its own time-out; waiting for a turn at the host has none. */
const NO_TIMEOUT_SECS = 24 * 3600;

function ownUrls({ start, search, sitemaps = [], login }: CrawlSettings): string[] {
  return [...start, ...sitemaps, search ?? '', login?.url ?? ''].filter((url) => URL.canParse(url));
}

/**
 * Works through a site's tasks with good manners, retries and back-off. It ends early when the site is down, having
 * reported the failures that showed it. Any error but a FetchError ends the crawl and is thrown.
 */
export async function crawl<Task extends { url: string }>(
  site: CrawlSettings,
  { network, signal }: CrawlContext,
  plan: CrawlPlan<Task>,
): Promise<void> {
  // Crawlee is slow to load, and most commands fetch nothing.
  const { growingList, runCrawlee } = await import('./crawlee.js');
  const guest = openClient(site, ownUrls(site), signal);
  const manners = goodManners(network, guest, site.delayMs ?? DEFAULT_DELAY_MS);
  const client = site.login ? signedIn(guest, site.login, network.logins, manners.pacing) : guest;
  const list = growingList<Task>();
  const faults: unknown[] = [];
  let outages = 0;
  let stopped = false;

  const tools: Visit<Task> = {
    stop,
    add: (task) => (stopped ? undefined : list.add(task)),
    async request(request) {
      const answer = await client.request(request, manners);
      if (answer.status >= 300 && !(answer.status === 304 && request.headers))
        throw errorOfStatus(answer.url, answer.status);
      return answer;
    },
    async open(answer) {
      const page = decodePage(answer, site.charset);
      const opened = site.render
        ? await render({ ...page, bytes: answer.body }, network.browser, client, manners)
        : { page, cutShort: false };
      return { ...opened, page: client.mask(opened.page) };
    },
  };

  function stop(): void {
    stopped = true;
    list.clear();
  }

  /** Returns the error when Crawlee should try again. */
  async function attempt(task: Task, retries: number): Promise<FetchError | undefined> {
    if (retries > 0) await sleep(FIRST_BACK_OFF_MS * 2 ** (retries - 1) * (0.5 + Math.random()), undefined, { signal });
    try {
      await plan.visit(task, tools);
      outages = 0;
    } catch (error) {
      if (!(error instanceof FetchError)) throw error;
      if (error.retryable && retries < MAX_RETRIES && !stopped) return error;
      if (ENDS_CRAWL.includes(error.code) || (error.retryable && ++outages >= MAX_OUTAGES)) stop();
      await plan.failed(task, error);
    }
    return undefined;
  }

  const concurrency = site.concurrency ?? DEFAULT_CONCURRENCY;
  const options: BasicCrawlerOptions = {
    requestList: list,
    minConcurrency: concurrency,
    maxConcurrency: concurrency,
    maxRequestRetries: MAX_RETRIES,
    requestHandlerTimeoutSecs: NO_TIMEOUT_SECS,
    async requestHandler({ request }) {
      const error = await attempt(list.taskOf(request), request.retryCount).catch((fault: unknown) => {
        faults.push(fault);
        stop();
      });
      if (error) throw error;
    },
  };

  plan.first.forEach(list.add);
  try {
    // Crawlee returns early on SIGINT. Whether to stop is for `signal` to say.
    while (!(await list.isFinished())) await runCrawlee(options);
  } finally {
    await client.close();
  }
  signal?.throwIfAborted();
  if (faults.length > 0) throw faults[0];
}
