import { sharedBrowser, type SharedBrowser } from './chromium.js';
import { localLogins, type LoginMemory } from './login/memory.js';
import { localPace, type Pace } from './pace.js';
import { robotsCache, type RobotsCache } from './robots.js';

/** What all crawls of one process share. */
export interface Network {
  pace: Pace;
  logins: LoginMemory;
  robots: RobotsCache;
  browser: SharedBrowser;
  close(): Promise<void>;
}

export function openNetwork(pace: Pace = localPace(), logins: LoginMemory = localLogins()): Network {
  const browser = sharedBrowser();
  return { pace, logins, robots: robotsCache(), browser, close: browser.close };
}
