import { setTimeout as sleep } from 'node:timers/promises';
import type { Page as Tab } from 'playwright-core';
import type { Page } from '../page/page.js';
import { carryTraffic, type Traffic } from './browser-traffic.js';
import type { SharedBrowser } from './chromium.js';
import type { Client, Manners } from './client.js';
import { FetchError } from './fetch-error.js';
import { limitOf, type RenderSettings } from './settings.js';

export interface Rendered {
  page: Page;
  /** The page still grew when `render.maxSteps` was reached, so it does not show all its records. */
  cutShort: boolean;
}

const DEFAULT_MAX_STEPS = 100;
/** A page is settled when it has asked for nothing and gained no element for this long. */
const QUIET_MS = 400;
const POLL_MS = 50;
/** A page that polls or animates never settles, and is read as it is. */
const RESTLESS_MS = 10_000;

const countElements = (tab: Tab): Promise<number> => tab.locator('*').count();

async function settle(tab: Tab, traffic: Traffic): Promise<number> {
  const startedAt = Date.now();
  let [size, grownAt] = [0, startedAt];
  for (;;) {
    const [found, now] = [await countElements(tab), Date.now()];
    if (found !== size) [size, grownAt] = [found, now];
    const isQuiet = now - Math.max(grownAt, traffic.lastActiveAt) >= QUIET_MS;
    if (traffic.pending === 0 && (isQuiet || now - startedAt > RESTLESS_MS)) return size;
    await sleep(POLL_MS);
  }
}

/** Presses the button or scrolls. False when there is nothing to do. */
async function askForMore(tab: Tab, { loadMore, scroll }: RenderSettings): Promise<boolean> {
  if (scroll) await tab.evaluate('scrollTo(0, document.documentElement.scrollHeight)');
  const button = loadMore ? tab.locator(`css=${loadMore}`).filter({ visible: true }).first() : undefined;
  if (!button || (await button.count()) === 0 || (await button.isDisabled())) return scroll === true;
  // A real click would land on whatever cookie banner covers the button.
  await button.dispatchEvent('click');
  return true;
}

/** Returns whether the page stopped growing. */
async function expand(tab: Tab, traffic: Traffic, settings: RenderSettings, progress: () => void): Promise<boolean> {
  let size = await settle(tab, traffic);
  const failedBefore = traffic.failures.length;
  for (let step = 0; await askForMore(tab, settings); step++) {
    progress();
    const before = size;
    size = await settle(tab, traffic);
    // The end of a list may be told by a 404. Any other failure leaves records unloaded.
    const failure = traffic.failures.slice(failedBefore).find(({ code }) => code !== 'not-found');
    if (failure) throw failure;
    if (size <= before) return true;
    if (step >= (settings.maxSteps ?? DEFAULT_MAX_STEPS)) return false;
  }
  return true;
}

/** Runs a fetched page's scripts in a fresh browser profile, and returns what the page then shows. */
export function render(document: Page, browser: SharedBrowser, client: Client, manners?: Manners): Promise<Rendered> {
  const { url } = document;
  const settings = typeof client.settings.render === 'object' ? client.settings.render : {};
  const timeoutMs = limitOf(client.settings, 'requestTimeoutMs');
  const maxBytes = limitOf(client.settings, 'maxPageBytes');

  return browser.use(url, async (chromium) => {
    const context = await chromium.newContext({
      userAgent: client.userAgent,
      serviceWorkers: 'block',
      acceptDownloads: false,
    });
    const close = (): Promise<void> => context.close().catch(() => {});
    // A script that never yields answers no call, whatever the call's own time-out. Closing the profile ends it.
    let timedOut = false;
    const watchdog = setTimeout(() => {
      timedOut = true;
      void close();
    }, timeoutMs);
    client.signal?.addEventListener('abort', close);
    try {
      context.setDefaultTimeout(0);
      const traffic = await carryTraffic(context, document, client, manners);
      const tab = await context.newPage();
      await tab.goto(url, { waitUntil: 'domcontentloaded' });
      if (settings.waitFor) await tab.locator(`css=${settings.waitFor}`).first().waitFor({ state: 'attached' });
      const isWhole = await expand(tab, traffic, settings, () => watchdog.refresh());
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
