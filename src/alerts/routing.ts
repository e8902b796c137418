import { routeSchema, type Route } from '../config/alert-schema.js';
import { durationMs } from '../config/building-blocks.js';
import type { Config } from '../config/schema.js';
import { subject, type Notification } from './alert.js';

export interface Timing {
  waitMs: number;
  groupMs: number;
  remindMs: number;
  recovery: boolean;
}

/** Gives the timing of a notification on one channel, or nothing if it is not for that channel. */
export type Router = (notification: Pick<Notification, 'site' | 'kind'>) => Timing | undefined;

/** Alertmanager forgets an alert that is not sent again and again. It decides itself when a person is reminded. */
const ALERTMANAGER_REFRESH_MS = 60_000;

/** The first route that names the channel and fits decides, so overlapping routes send nothing twice. */
export function routerFor(channel: string, { channels, routes }: Pick<Config, 'channels' | 'routes'>): Router {
  const isAlertmanager = channels[channel].type === 'alertmanager';
  const candidates = (routes ?? [routeSchema.parse({ channels: [channel] })])
    .filter((route) => route.channels.includes(channel))
    .map((route) => ({
      kinds: route.kinds as string[] | undefined,
      sites: route.sites?.map(wildcard),
      timing: { ...timingOf(route), ...(isAlertmanager && { remindMs: ALERTMANAGER_REFRESH_MS, recovery: true }) },
    }));
  return ({ site, kind }) => {
    if (kind === 'undelivered' && site === subject(channel)) return undefined;
    // The alerts of a site's detail pages, `SITE.detail`, go where the site's own go.
    const [name] = site.split('.');
    return candidates.find(
      ({ kinds, sites }) => (kinds?.includes(kind) ?? true) && (sites?.some((each) => each.test(name)) ?? true),
    )?.timing;
  };
}

function wildcard(pattern: string): RegExp {
  return new RegExp(`^${pattern.replace(/[^\w*]/g, '\\$&').replaceAll('*', '.*')}$`);
}

function timingOf({ wait, groupWait, remind, recovery }: Route): Timing {
  return {
    waitMs: durationMs(wait),
    groupMs: durationMs(groupWait),
    remindMs: remind ? durationMs(remind) : Infinity,
    recovery,
  };
}
