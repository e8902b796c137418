import type { HeldRun } from '../../src/lifecycle/state.js';
import type { Operations } from './operations.js';
import { InputError } from '../../src/engine/page/input-error.js';
import { readRuns } from '../../src/store/runs.js';
import { readStatus, setPaused } from '../../src/store/site-status.js';
import { announceUpdate } from '../../src/store/dashboard.js';
import type { Context } from '../context.js';
import { takeBack } from '../failures.js';
import { awaitNextSlot } from '../reconcile.js';
import { partsOf, readSiteWrapper, requireSite, sitesNamed, type Site } from '../site.js';
import { followShape } from '../wrappers/prepare-wrapper.js';
import { dropHeld, releaseHeldRun } from '../harvest/held-runs.js';
import { withTurn } from '../turn.js';

function heldRuns(site: Site, held: HeldRun[], id: string | undefined): HeldRun[] {
  const found = held.filter((run) => id === undefined || run.id === id);
  if (found.length > 0) return found;
  const hint = held.length > 0 ? ` Its held runs are ${held.map((run) => run.id).join(', ')}.` : '';
  throw new InputError('run-not-found', `${site.name} has no held run${id === undefined ? '' : ` ${id}`}.${hint}`);
}

export function runOperations(
  context: Context,
): Pick<Operations, 'run' | 'pause' | 'resume' | 'runs' | 'release' | 'discard'> {
  const { redis } = context;

  async function pause(name: string, paused: boolean): Promise<void> {
    const found = await requireSite(redis, name);
    for (const site of await partsOf(redis, found.list ?? found)) {
      await awaitNextSlot(context, site);
      await setPaused(redis, site, paused);
      if (!paused) await takeBack(context, site);
      await announceUpdate(redis, site.name);
    }
  }

  /** Refuses a bad request before the lease is taken, which would stop a harvest for nothing. */
  async function siteWithHeld(name: string, id: string | undefined): Promise<Site> {
    const site = await requireSite(redis, name);
    heldRuns(site, (await readStatus(redis, site)).state.held, id);
    return site;
  }

  return {
    async run(name) {
      for (const site of await sitesNamed(redis, name)) await context.queues.add('harvest', site.name);
    },
    pause: (name) => pause(name, true),
    resume: (name) => pause(name, false),
    runs: async (name) => readRuns(redis, await requireSite(redis, name)),

    async release(name, id) {
      const site = await siteWithHeld(name, id);
      return withTurn(context, site, 'publishing', async (turn) => {
        const wrapper = await readSiteWrapper(redis, site, turn.state.current);
        if (!wrapper) throw new InputError('conflict', `${name} has no wrapper to read the run with.`);
        await followShape(turn, wrapper);
        return releaseHeldRun(turn, wrapper, heldRuns(site, turn.state.held, id).at(-1)!);
      });
    },

    async discard(name, id) {
      const site = await siteWithHeld(name, id);
      return withTurn(context, site, 'publishing', async (turn) => {
        const runs = heldRuns(site, turn.state.held, id);
        await turn.commit(await dropHeld(turn, runs, 'discarded'));
        return runs.map((run) => run.id);
      });
    },
  };
}
