import { setProblem } from '../../src/store/site-status.js';
import type { Wrapper } from '../../src/engine/profile/wrapper.js';
import { awaitsLearning } from './learn.js';
import { keyFields, newFields, obsoleteFields, readSiteWrapper } from '../site.js';
import type { Turn } from '../turn.js';
import { followShape } from '../publish/follow-shape.js';

/** Queues the learning or adapting that a site is in want of. Returns its wrapper, unless harvesting must wait. */
export async function prepareWrapper(turn: Turn): Promise<Wrapper | undefined> {
  const { context, site, state } = turn;
  const wrapper = await readSiteWrapper(context.redis, site, state.current);
  const awaited = wrapper ? newFields(wrapper, site) : [];
  const needsLearning = awaitsLearning(site, state);
  if (needsLearning) await context.queues.add('learn', site.name);
  else if (!wrapper || awaited.length > 0 || obsoleteFields(wrapper, site).length > 0) {
    await context.queues.add('adapt', site.name);
  }
  if (!wrapper) return undefined;

  const keyless = keyFields(site).find((name) => awaited.includes(name));
  const message = `The key needs "${keyless}", which the site has no rule for yet. Add it to the examples.`;
  if (!needsLearning) await setProblem(context.redis, site, keyless ? { kind: 'broken', message } : undefined);
  if (keyless) return undefined;
  await followShape(turn, wrapper);
  return wrapper;
}
