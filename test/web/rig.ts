import { startServed, type Served } from '../server/served.js';
import { readStream } from '../support/daemon.js';
import { LIST_FIELDS } from '../support/shop.js';
import { startBrowser, type TestBrowser } from './browser.js';
import { startImageHost, startStyledShop, type StyledOptions, type StyledShop } from './styled-shop.js';

/** One daemon, browser and image host for all the tests of a file. The topic `wares` has `LIST_FIELDS`. */
export function useDashboard() {
  const servers: { close(): Promise<void> }[] = [];

  const rig = {
    served: undefined as unknown as Served,
    browser: undefined as unknown as TestBrowser,
    images: undefined as unknown as Awaited<ReturnType<typeof startImageHost>>,
    async kept<Server extends (typeof servers)[number]>(starting: Promise<Server>) {
      servers.push(await starting);
      return starting;
    },
    shop: (options?: StyledOptions): Promise<StyledShop> => rig.kept(startStyledShop(rig.images.origin, options)),
    open: (view: string, options?: object) => rig.browser.open(`${rig.served.url}/#/${view}`, undefined, options),
    /** Adds a site through the API, and waits for its first run. */
    async add(name: string, shop: StyledShop, settings: object = {}) {
      const site = { name, topic: 'wares', start: [`${shop.origin}/products`], examples: shop.examples(), ...settings };
      expect(await rig.served.call('POST', '/sites', site)).toMatchObject({ status: 201 });
      return rig.served.siteWhen(name, ({ lastRun }) => lastRun);
    },
    /** What consumers were sent of a site, after its first harvest. */
    async published(site: string, topic = 'wares') {
      const entries = await readStream(rig.served.redis.client, `rewrap:{${topic}}:records`);
      return entries.filter((entry) => entry.site === site && entry.run !== '1');
    },
  };

  beforeAll(async () => {
    [rig.served, rig.browser, rig.images] = await Promise.all([
      startServed({ allowPrivateNetwork: true }),
      startBrowser(),
      rig.kept(startImageHost()),
    ]);
    await rig.served.call('PUT', '/topics/wares', { fields: LIST_FIELDS });
  });
  afterEach(async () => expect(await rig.browser.closePages()).toEqual([]));
  afterAll(() => Promise.all([rig.browser?.close(), rig.served?.stop(), ...servers.map((server) => server.close())]));
  return rig;
}
