import type { Page } from '../engine/page/page.js';
import { sharedBrowser } from './chromium.js';
import { openClient, webUrl, type Client } from './client.js';
import { decodePage } from './decode.js';
import type { Resource } from './exchange.js';
import { localLogins } from './login/memory.js';
import { signedIn } from './login/signed-in.js';
import { render } from './render.js';
import type { FetchSettings } from './settings.js';

/** With a site's settings, its secrets stay with its start pages' origins even when `url` is elsewhere. */
type Settings = FetchSettings & { start?: string[] };

async function withClient<Result>(
  url: string,
  settings: Settings,
  work: (client: Client) => Promise<Result>,
): Promise<Result> {
  const guest = openClient(settings, settings.start ?? [webUrl(url).href]);
  const client = settings.login ? signedIn(guest, settings.login, localLogins()) : guest;
  try {
    return await work(client);
  } finally {
    await client.close();
  }
}

export function fetchResource(url: string, settings: Settings = {}): Promise<Resource> {
  return withClient(url, settings, (client) => client.request({ url }));
}

/** One page that a person asked for, whatever its status. It is no crawl, so neither robots.txt nor a pace applies. */
export function fetchPage(url: string, settings: Settings = {}): Promise<Page> {
  return withClient(url, settings, async (client) => {
    const answer = await client.request({ url });
    const page = decodePage(answer, settings.charset);
    if (!settings.render || answer.status >= 300) return client.mask(page);
    const browser = sharedBrowser();
    try {
      return client.mask((await render({ ...page, bytes: answer.body }, browser, client)).page);
    } finally {
      await browser.close();
    }
  });
}
