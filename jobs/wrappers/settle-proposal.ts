import { randomUUID } from 'node:crypto';
import { objectionsIn, type Proposal } from '../../src/engine/trust/proposal.js';
import { digestOf } from '../../src/changes/digest.js';
import type { Origin } from '../../src/lifecycle/version.js';
import type { Page } from '../../src/engine/page/page.js';
import { openReview, readRefusals, readReview } from '../../src/store/proposals.js';
import { readPages } from '../../src/store/pages.js';
import { readStatus } from '../../src/store/site-status.js';
import type { Wrapper } from '../../src/engine/profile/wrapper.js';
import type { Context } from '../context.js';
import { configured, type Site } from '../site.js';
import { withTurn } from '../turn.js';
import { installVersion, recordsOn } from './install-version.js';

export interface Task {
  origin: Origin;
  /** The version that the work began from. */
  from: number | undefined;
  pages: Page[];
}

const OVERTAKEN = 'The site moved on meanwhile, so the result was dropped.';

async function isStillWanted({ redis }: Context, site: Site, { origin, from }: Task): Promise<boolean> {
  if ((await readStatus(redis, site)).state.current !== from) return false;
  return origin !== 'repair' || (await readPages(redis, site, 'broken')).length > 0;
}

/**
 * Puts the engine's proposal to use, or before a person, or aside. Returns what happened, as a sentence.
 * Wrappers are told apart by the records that they read, since the same mistake can come in other rules.
 */
export async function settleProposal(context: Context, site: Site, proposal: Proposal, task: Task): Promise<string> {
  const { redis } = context;
  const { wrapper } = proposal;
  const { origin, pages } = task;
  if (!wrapper) return ['No wrapper was found.', ...objectionsIn(proposal.evidence)].join(' ');
  const readingOf = (other: Wrapper): string => digestOf(recordsOn(pages, configured(other, site)));
  let reading: string | undefined;
  const readsAlike = (other: Wrapper): boolean => readingOf(other) === (reading ??= readingOf(wrapper));

  const refusals = (await readRefusals(redis, site)).filter((refusal) => readsAlike(refusal.wrapper));
  if (refusals.some(({ by }) => by === 'person')) return 'The only wrapper that was found is one that was rejected.';
  const message = 'A version that read the same records was withdrawn after failing its probation.';
  const evidence = [
    ...proposal.evidence,
    ...refusals.slice(0, 1).map(() => ({ code: 'withdrawn', supports: false, message })),
  ];
  if (!(await isStillWanted(context, site, task))) return OVERTAKEN;

  if (proposal.trusted && refusals.length === 0 && site.config.repair !== 'review') {
    return withTurn(context, site, origin === 'repair' ? 'repairing' : 'adapting', async (turn) => {
      if (!(await isStillWanted(context, site, task))) return OVERTAKEN;
      const { number } = await installVersion(turn, { wrapper, origin, evidence, pages, approved: false });
      return `It gave version ${number}.`;
    });
  }
  // A person may be looking at the waiting proposal, or have corrected it. It gives way only if it no longer fits.
  const waiting = await readReview(redis, site);
  const isCorrected = waiting?.evidence.some(({ code }) => code === 'corrected');
  const stays = waiting && (isCorrected ? recordsOn(pages, waiting.wrapper).length > 0 : readsAlike(waiting.wrapper));
  if (!stays)
    await openReview(redis, site, { id: randomUUID(), at: new Date().toISOString(), origin, evidence, wrapper, pages });
  return 'A new wrapper was offered for review.';
}
