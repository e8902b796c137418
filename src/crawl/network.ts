import { sharedBrowser, type SharedBrowser } from './chromium.js';
import { localPace, type Pace } from './pace.js';
import { robotsCache, type RobotsCache } from './robots.js';

/** What all crawls of one process share. */
export interface Network {
  pace: Pace;
  robots: RobotsCache;
  browser: SharedBrowser;
  close(): Promise<void>;
}

export function openNetwork(pace: Pace = localPace()): Network {
  const browser = sharedBrowser();
  return { pace, robots: robotsCache(), browser, close: browser.close };
}
