import { FetchError } from '../../src/crawl/fetch-error.js';
import { InputError } from '../../src/engine/page/input-error.js';
import { LeaseLost } from '../../src/store/lease.js';
import { explainRedisError } from '../../src/store/redis-error.js';
import { setProblem, type Problem } from '../../src/store/site-status.js';
import type { JobContext } from '../context.js';
import type { Site } from '../site.js';
import { showOutcome } from '../notify/sync-alerts.js';

/** What an error means for the site, to be shown to a person. One that only interrupted the job is thrown on. */
export function problemOf({ log, stop, redact }: JobContext, site: Site, error: unknown): Problem {
  const isBusy = error instanceof LeaseLost || (error instanceof InputError && error.code === 'conflict');
  if (isBusy || stop.aborted || explainRedisError(error)) throw error;
  const message = redact((error as Error).message);
  if (error instanceof FetchError || error instanceof InputError) {
    log.warn({ site: site.name, code: error.code }, message);
    return {
      kind: error instanceof FetchError || error.code === 'page-unavailable' ? 'unavailable' : 'broken',
      message,
    };
  }
  log.error({ site: site.name, err: error }, 'Work on a wrapper failed');
  return { kind: 'broken', message: `Rewrap failed on its pages (${message}). The log has the details.` };
}

/** Raises an alert if `work` fails. The next scheduled harvest asks for it again. */
export async function reportingProblems(context: JobContext, site: Site, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    await setProblem(context.redis, site, problemOf(context, site, error));
    await showOutcome(context, site);
  }
}
