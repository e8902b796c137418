import { digestOf } from '../../src/changes/digest.js';
import { keyReader } from '../../src/changes/record-key.js';
import type { Wrapper } from '../../src/engine/profile/wrapper.js';
import { lackedFields } from '../../src/engine/wrapper/wrapper.js';
import type { Shape } from '../../src/lifecycle/state.js';
import type { Write } from '../../src/store/lease.js';
import { regroup } from '../../src/store/records.js';
import { setProblem } from '../../src/store/site-status.js';
import { formOf, keyFields, newFields, obsoleteFields, readSiteWrapper, type Site } from '../site.js';
import type { Turn } from '../turn.js';
import { awaitsLearning } from './learn.js';

function shapeOf(site: Site, awaited: string[], keyGeneration: number): Shape {
  const published = Object.entries(site.recordFields).filter(([name]) => !awaited.includes(name));
  const { limits: _limits, ...settings } = site.settings;
  return {
    fields: Object.fromEntries(published.map(([name, field]) => [name, formOf(field)])),
    key: digestOf(site.key),
    keyGeneration,
    settings: digestOf(settings),
  };
}

/** Brings the stored records under the present configuration, and notes why the next run will differ from them. */
export async function followShape(turn: Turn, wrapper?: Wrapper): Promise<void> {
  const { context, site, lease, state } = turn;
  const before = state.shape;
  const [awaited, lacked] = wrapper ? [newFields(wrapper, site), lackedFields(wrapper)] : [[], []];
  const shape = shapeOf(site, awaited, before?.keyGeneration ?? 0);
  state.shape = shape;
  state.lacks = [...awaited, ...lacked.filter((name) => name in shape.fields)];
  if (!before || digestOf(before) === digestOf(shape)) return;

  const writes: Write[] = [];
  const names = Object.keys({ ...before.fields, ...shape.fields });
  const fields = names.filter((name) => before.fields[name] !== shape.fields[name]);
  const key = before.key !== shape.key;
  if (key) {
    const keyOf = keyReader(site.key, ++shape.keyGeneration);
    for (const shadow of [false, true])
      writes.push(...(await regroup(context.redis, { ...site, shadow }, lease, keyOf)));
  }
  if (key || fields.length > 0) state.amendments.unshift({ cause: 'schema', fields, key, runs: 0 });
  if (before.settings !== shape.settings) state.amendments.push({ cause: 'correction', runs: 0 });
  await turn.commit(writes);
}

/** Why a site cannot be published with this wrapper. A field that is merely new is no reason: it is awaited. */
function obstacleTo({ site, state }: Turn, wrapper: Wrapper): string | undefined {
  const awaited = newFields(wrapper, site);
  const keyless = keyFields(site).find((name) => awaited.includes(name));
  if (keyless) return `The key needs "${keyless}", which the site has no rule for yet. Add it to the examples.`;
  const retyped = [...awaited, ...lackedFields(wrapper)].find((name) => {
    const published = state.lacks.includes(name) ? undefined : state.shape?.fields[name];
    return published !== undefined && name in site.fields && published !== formOf(site.fields[name]);
  });
  const remedy = 'Give examples that fit it, or undo the change.';
  return (
    retyped &&
    `The type of "${retyped}" has changed, and the site has no rule for the new one. Its records stay as they are. ${remedy}`
  );
}

/** Queues the learning or adapting that a site is in want of. Returns its wrapper, unless harvesting must wait. */
export async function prepareWrapper(turn: Turn): Promise<Wrapper | undefined> {
  const { context, site, state } = turn;
  const wrapper = await readSiteWrapper(context.redis, site, state.current);
  const awaited = wrapper ? newFields(wrapper, site) : [];
  const needsLearning = awaitsLearning(site, state, wrapper);
  if (needsLearning) await context.queues.add('learn', site.name);
  else if (!wrapper || awaited.length > 0 || obsoleteFields(wrapper, site).length > 0) {
    await context.queues.add('adapt', site.name);
  }
  if (!wrapper) return undefined;

  const message = obstacleTo(turn, wrapper);
  // Learning tells of its own failure, except in a shop, which need not show the examples.
  if (!needsLearning || (message && site.partOf))
    await setProblem(context.redis, site, message ? { kind: 'broken', message } : undefined);
  if (message) return undefined;
  await followShape(turn, wrapper);
  return wrapper;
}
