import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { Decision } from '../../../jobs/operations/operations.js';
import type { Rehearsal } from '../../../jobs/operations/views.js';
import { InputError } from '../../engine/page/input-error.js';
import type { Api, Services } from '../api.js';
import { toNewSite, toSiteChanges } from '../pages/as-clicked.js';
import type { OpenPages } from '../pages/open-pages.js';
import { consequences, type Consequences } from '../schemas/runs.js';
import { newSite, siteChanges, siteParams } from '../schemas/sites.js';
import { correction } from '../schemas/versions.js';

/** A large site takes longer to read than a proxy waits for a reply, so the asker asks again. */
const WAIT_MS = 2000;
const ABANDONED_MS = 10_000;
/** Each holds a copy of its site in Redis. */
const MAX_AT_ONCE = 8;
const SHOWN_OF_EACH = 200;

const decision = z
  .strictObject({
    approve: z.string().describe('The id of the proposal.'),
    release: z.string().describe('The id of a held run.'),
    rollback: z.int().min(1).describe('The version to go back to.'),
    fix: correction,
    change: siteChanges,
    add: newSite.omit({ name: true }).describe('Only its first few pages are tried.'),
  })
  .partial()
  .refine(
    (given) => Object.keys(given).length === 1,
    'must have exactly one of approve, release, rollback, fix, change and add',
  );

async function decisionOf(
  pages: OpenPages,
  { fix, change, add, ...others }: z.infer<typeof decision>,
): Promise<Decision> {
  if (fix) return { fix: await pages.placeCorrection(fix) };
  if (change) return { change: await toSiteChanges(pages, change) };
  return add ? { add: await toNewSite(pages, add) } : (others as Decision);
}

interface UnderWay {
  result: Promise<Rehearsal>;
  stop: AbortController;
  abandonment: NodeJS.Timeout;
}

function summarise({ changes, ...rest }: Rehearsal): Consequences {
  const [added, changed, removed] = ['added', 'changed', 'removed'].map((kind) =>
    changes.filter(({ op }) => op === kind),
  );
  return {
    ...rest,
    ...{ added: added.length, changed: changed.length, removed: removed.length },
    changes: [removed, changed, added].flatMap((ofKind) => ofKind.slice(0, SHOWN_OF_EACH)),
  };
}

export function previewRoutes(api: Api, { operations, pages }: Services): void {
  const underWay = new Map<string, UnderWay>();

  function end(question: string): void {
    const ended = underWay.get(question);
    underWay.delete(question);
    clearTimeout(ended?.abandonment);
    ended?.stop.abort();
  }

  function begin(question: string, site: string, asked: Decision): UnderWay {
    if (underWay.size >= MAX_AT_ONCE) {
      throw new InputError('conflict', `${MAX_AT_ONCE} previews are under way already. Try again in a moment.`);
    }
    const stop = new AbortController();
    const result = operations.rehearse(site, asked, stop.signal);
    const begun = { result, stop, abandonment: setTimeout(end, ABANDONED_MS, question) };
    underWay.set(question, begun);
    return begun;
  }

  api.addHook('onClose', async () => {
    const results = [...underWay.values()].map(({ result }) => result);
    [...underWay.keys()].forEach(end);
    await Promise.allSettled(results);
  });

  api.post(
    '/sites/:site/preview',
    {
      schema: {
        tags: ['runs'],
        summary: 'Tell what a decision about a site would publish, and change nothing',
        params: siteParams,
        body: decision,
        response: {
          200: consequences,
          202: z.object({ pending: z.literal(true) }).describe('Pages are still being read. Ask again at once.'),
        },
      },
    },
    async ({ params: { site }, body }, reply) => {
      const question = JSON.stringify([site, body]);
      const asked = await decisionOf(pages, body);
      const { result, abandonment } = underWay.get(question) ?? begin(question, site, asked);
      abandonment.refresh();
      const isOver = await Promise.race([Promise.allSettled([result]), sleep(WAIT_MS, false, { ref: false })]);
      if (!isOver) return reply.code(202).send({ pending: true });
      end(question);
      return summarise(await result);
    },
  );
}
