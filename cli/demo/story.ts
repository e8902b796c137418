import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startDaemon, type Daemon } from '../../jobs/daemon.js';
import { BUILT_IN_TOPIC } from '../../src/config/built-in-topic.js';
import { parseConfig } from '../../src/config/load.js';
import type { Config } from '../../src/config/schema.js';
import { redisProgram } from '../../src/store/embedded.js';
import { readStatus } from '../../src/store/site-status.js';
import { print } from '../terminal.js';
import { stockOf } from './books.js';
import { CLASSIC, LEDGER, REDESIGNED } from './looks.js';
import { openShop, type DemoShop } from './shop.js';
import { watchStreams, type Seen, type Watch } from './watch.js';

const [FIRST, SECOND] = ['corner-books', 'harbour-reads'];
/** Long enough to read a step before the next begins. */
const READING_MS = 2000;
const TRADING_MS = 10_000;

function configOf(folder: string, listen: string, sites: object): Config {
  const defaults = { schedule: '*/3 * * * * *', delayMs: 50 };
  return parseConfig({ listen, allowPrivateNetwork: true, logLevel: 'error', defaults, sites }, folder);
}

const hasChanges = (count: number) => (seen: Seen) => seen.changes.length >= count;

interface Stage {
  corner: DemoShop;
  harbour: DemoShop;
  daemon: Daemon;
  watch: Watch;
  addSecondSite(): Promise<void>;
  stop: AbortSignal;
}

async function tell({ corner, harbour, daemon, watch, addSecondSite, stop }: Stage): Promise<void> {
  async function step(text: string): Promise<void> {
    await sleep(READING_MS, undefined, { signal: stop });
    print(`\n${text}`);
  }

  print(`\n1. Rewrap is given the address ${corner.url}, and no examples. It finds the products and harvests them.`);
  await watch(hasChanges(corner.books.length));

  await step('2. The shop cuts a price.');
  corner.books[1].cents -= 300;
  await watch(hasChanges(1));

  // A version that breaks while on probation is withdrawn, not repaired.
  await watch(async () => !(await readStatus(daemon.redis, { topic: BUILT_IN_TOPIC, name: FIRST })).state.probation);
  await step('3. The shop is redesigned, and raises a price at the same time. No one tells Rewrap.');
  corner.look = REDESIGNED;
  corner.books[4].cents += 150;
  await watch(hasChanges(1));
  print('  Only the new price was published.');

  await step(`4. A second shop is added by its address, ${harbour.url}. It is built quite differently.`);
  await addSecondSite();
  await watch(hasChanges(harbour.books.length));

  print(`\nThe shops go on changing their prices. Watch them at ${daemon.url}`);
  print('For a shop of your choice, run `npx rewrap try URL`. Ctrl-C ends the demo and deletes its data.\n');
}

/** Moves the prices of a few books up and down, so that their charts have something to show. */
async function trade({ corner, harbour, watch, stop }: Stage): Promise<never> {
  for (let turn = 0; ; turn++) {
    await sleep(TRADING_MS, undefined, { signal: stop });
    const book = (turn % 2 ? harbour : corner).books[turn % 3];
    book.cents += (book.cents > 1200 ? -1 : 1) * (100 + (turn % 5) * 50);
    await watch(hasChanges(1));
  }
}

/** Runs the ordinary daemon, with a private Redis in a temporary folder, against two shops on loopback. */
export async function runDemo(listen: string, stop: AbortSignal): Promise<void> {
  // The daemon would say so in its log, which the demo does not show.
  await redisProgram(print);
  const folder = mkdtempSync(join(tmpdir(), 'rewrap-demo-'));
  const corner = await openShop('Corner Books', stockOf(0), CLASSIC);
  const harbour = await openShop('Harbour Reads', stockOf(7).slice(0, 36), LEDGER);
  let daemon: Daemon | undefined;
  try {
    const sites = { [FIRST]: { start: corner.url } };
    const running = (daemon = await startDaemon(configOf(folder, listen, sites)));
    print(`The dashboard is at ${daemon.url}`);
    const addSecondSite = (): Promise<void> =>
      running.reload(() => configOf(folder, listen, { ...sites, [SECOND]: { start: harbour.url } }));
    const stage = {
      corner,
      harbour,
      daemon,
      addSecondSite,
      stop,
      watch: watchStreams(daemon.redis, BUILT_IN_TOPIC, stop),
    };
    await tell(stage);
    await trade(stage);
  } catch (error) {
    if (!stop.aborted) throw error;
  } finally {
    await daemon?.stop();
    corner.close();
    harbour.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
