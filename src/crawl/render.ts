import { setTimeout as sleep } from 'node:timers/promises';
import type { Locator, Page as Tab } from 'playwright-core';
import type { Page } from '../engine/page/page.js';
import { carryTraffic, type Document, type Traffic } from './browser-traffic.js';
import type { SharedBrowser } from './chromium.js';
import type { Client } from './client.js';
import { FetchError } from './fetch-error.js';
import type { SiteManners } from './manners.js';
import { limitOf, type RenderSettings } from './settings.js';

export interface Rendered {
  page: Page;
  /** The page still grew when `render.maxSteps` was reached, so it does not show all its records. */
  cutShort: boolean;
}

const DEFAULT_MAX_STEPS = 100;
/** A page is settled when it has asked for nothing and gained no element for this long. */
const QUIET_MS = 400;
const PATIENCE_MS = 2000;
const POLL_MS = 50;
/** A page that polls or animates never settles, and is read as it is. */
const RESTLESS_MS = 10_000;

const countElements = (tab: Tab): Promise<number> => tab.locator('*').count();

/** Returns the page's size. A page no larger than `before` gets longer to answer, lest a slow list pass for a short one. */
async function settle(tab: Tab, traffic: Traffic, before = 0): Promise<number> {
  const startedAt = Date.now();
  let [size, grownAt] = [before, startedAt];
  for (;;) {
    const [found, now] = [await countElements(tab), Date.now()];
    if (found !== size) [size, grownAt] = [found, now];
    const quietMs = traffic.pending.size > 0 ? 0 : now - Math.max(grownAt, traffic.lastActiveAt);
    if (quietMs >= (size > before ? QUIET_MS : PATIENCE_MS)) return size;
    if (now - startedAt > RESTLESS_MS && ![...traffic.pending].some(traffic.isOwnData)) return size;
    await sleep(POLL_MS);
  }
}

async function findButton(tab: Tab, selector?: string): Promise<Locator | undefined> {
  const button = selector ? tab.locator(`css=${selector}`).filter({ visible: true }).first() : undefined;
  return button && (await button.count()) > 0 && (await button.isEnabled()) ? button : undefined;
}

/** Presses and scrolls, taking a turn at the host for each step. Returns whether the page stopped growing. */
async function expand(
  tab: Tab,
  traffic: Traffic,
  settings: RenderSettings,
  takeTurn: () => Promise<void>,
): Promise<boolean> {
  let size = await settle(tab, traffic);
  const failedBefore = traffic.failures.length;
  for (let step = 0; step <= (settings.maxSteps ?? DEFAULT_MAX_STEPS); step++) {
    const button = await findButton(tab, settings.loadMore);
    if (!button && !settings.scroll) return true;
    await takeTurn();
    if (settings.scroll) await tab.evaluate('scrollTo(0, document.documentElement.scrollHeight)');
    // A real click would land on whatever cookie banner covers the button.
    await button?.dispatchEvent('click');
    const before = size;
    size = await settle(tab, traffic, before);
    // The end of a list may be told by a 404. Any other failure leaves records unloaded.
    const failure = traffic.failures.slice(failedBefore).find(({ code }) => code !== 'not-found');
    if (failure) throw failure;
    if (size <= before) return true;
  }
  return false;
}

/** Runs a fetched page's scripts in a fresh browser profile, and returns what the page then shows. */
export function render(
  { bytes, ...document }: Document,
  browser: SharedBrowser,
  client: Client,
  manners?: SiteManners,
): Promise<Rendered> {
  const { url } = document;
  const settings = typeof client.settings.render === 'object' ? client.settings.render : {};
  const timeoutMs = limitOf(client.settings, 'requestTimeoutMs');
  const maxBytes = limitOf(client.settings, 'maxPageBytes');

  return browser.use(url, async (chromium) => {
    client.signal?.throwIfAborted();
    const context = await chromium.newContext({
      userAgent: client.userAgent,
      serviceWorkers: 'block',
      acceptDownloads: false,
    });
    const close = (): Promise<void> => context.close().catch(() => {});
    // A script that never yields answers no call, whatever the call's own time-out. Closing the profile ends it.
    let timedOut = false;
    const giveUp = (): void => {
      timedOut = true;
      void close();
    };
    let watchdog = setTimeout(giveUp, timeoutMs);
    async function takeTurn(): Promise<void> {
      clearTimeout(watchdog);
      await manners?.before(new URL(url));
      watchdog = setTimeout(giveUp, timeoutMs);
    }
    client.signal?.addEventListener('abort', close);
    try {
      context.setDefaultTimeout(0);
      const traffic = await carryTraffic(context, { ...document, bytes }, client, manners?.withinPage);
      const tab = await context.newPage();
      await tab.goto(url, { waitUntil: 'domcontentloaded' });
      if (settings.waitFor) await tab.locator(`css=${settings.waitFor}`).first().waitFor({ state: 'attached' });
      const isWhole = await expand(tab, traffic, settings, takeTurn);
      // A page may well be refused its visitor's cart as it loads, but an outage may have cost it records.
      const outage = traffic.failures.find(({ retryable, code }) => retryable || code === 'retry-later');
      if (outage) throw outage;
      const html = await tab.content();
      if (Buffer.byteLength(html) > maxBytes) {
        throw new FetchError('page-too-large', `${url} grew larger than limits.maxPageBytes (${maxBytes} bytes).`, url);
      }
      return { page: { ...document, url: tab.url(), html }, cutShort: !isWhole };
    } catch (error) {
      client.signal?.throwIfAborted();
      if (error instanceof FetchError) throw error;
      const awaited = settings.waitFor ? `show "${settings.waitFor}" and settle` : 'settle';
      const late = `it did not ${awaited} within limits.requestTimeoutMs (${timeoutMs} ms)`;
      const cause = timedOut ? late : (error as Error).message.split('\n')[0];
      throw new FetchError('render-failed', `${url} could not be rendered: ${cause}.`, url);
    } finally {
      clearTimeout(watchdog);
      client.signal?.removeEventListener('abort', close);
      await close();
    }
  });
}
