import { existsSync } from 'node:fs';
import type { Browser } from 'playwright-core';
import { onPath } from '../programs/on-path.js';
import { FetchError } from './fetch-error.js';

const PROGRAMS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const MACOS_CHROME = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';
const IDLE_MS = 60_000;
/** Each open page is a process of some 100 MB. */
const MAX_OPEN_PAGES = 8;

/** The browser gets no network of its own: all that a page asks for is fetched for it, through the address guard. */
const NO_NETWORK = [
  '--host-resolver-rules=MAP * ~NOTFOUND',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--disable-quic',
];

/** Undefined leaves the choice to playwright-core, which knows its own download. */
export function findChromium(): string | undefined {
  return process.env.REWRAP_CHROMIUM || (onPath(...PROGRAMS) ?? [MACOS_CHROME].find(existsSync));
}

async function launch(url: string): Promise<Browser> {
  try {
    const { chromium } = await import('playwright-core');
    const signals = { handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false };
    return await chromium.launch({ executablePath: findChromium(), args: NO_NETWORK, ...signals });
  } catch (error) {
    const cause = (error as Error).message.split('\n')[0];
    const remedy = 'Install Chromium and the package playwright-core, or set REWRAP_CHROMIUM to the program';
    throw new FetchError('no-browser', `${url} needs a browser, and none could be started. ${remedy}. (${cause})`, url);
  }
}

/** One Chromium for all sites, started on first use and stopped when idle. */
export interface SharedBrowser {
  use<Result>(url: string, work: (browser: Browser) => Promise<Result>): Promise<Result>;
  close(): Promise<void>;
}

export function sharedBrowser(): SharedBrowser {
  let running: Promise<Browser> | undefined;
  let users = 0;
  const waiting: (() => void)[] = [];
  let idleTimer: NodeJS.Timeout | undefined;

  function start(url: string): Promise<Browser> {
    const starting = launch(url);
    const forget = (): void => {
      if (running === starting) running = undefined;
    };
    starting.then((browser) => browser.on('disconnected', forget), forget);
    return starting;
  }

  async function close(): Promise<void> {
    clearTimeout(idleTimer);
    const closing = running;
    running = undefined;
    // One that never started, or has crashed, is closed already.
    await closing?.then((browser) => browser.close()).catch(() => {});
  }

  return {
    close,
    async use(url, work) {
      clearTimeout(idleTimer);
      if (++users > MAX_OPEN_PAGES) await new Promise<void>((resolve) => waiting.push(resolve));
      try {
        return await work(await (running ??= start(url)));
      } finally {
        waiting.shift()?.();
        if (--users === 0) idleTimer = setTimeout(close, IDLE_MS).unref();
      }
    },
  };
}
