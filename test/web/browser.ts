import { chromium, type Locator, type Page } from 'playwright-core';
import { findChromium } from '../../src/crawl/chromium.js';

/** A real Chromium that can reach nothing but loopback. */
export async function startBrowser() {
  // Nothing is drawn through an emulated GPU, or animated, which spares the processor.
  const args = [
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    '--disable-gpu',
    '--disable-software-rasterizer',
  ];
  const browser = await chromium.launch({ executablePath: findChromium(), args });
  const errors: string[] = [];

  async function newPage(options = {}) {
    const page = await browser.newPage({ locale: 'en-US', reducedMotion: 'reduce', ...options });
    page.setDefaultTimeout(30_000);
    return page.on('pageerror', (error) => errors.push(error.message));
  }

  // A new page starts a process, so tests that need no options share one.
  const shared = await newPage();
  const devTools = await shared.context().newCDPSession(shared);
  return {
    /** Leaves the open pages, which would go on loading, and returns the dashboard's uncaught errors in them. */
    async closePages() {
      const others = browser.contexts().filter((context) => context !== shared.context());
      await Promise.all([shared.goto('about:blank'), shared.unrouteAll(), ...others.map((context) => context.close())]);
      return errors.splice(0);
    },
    async open(url: string, viewport = { width: 1400, height: 900 }, options?: object) {
      const page = options ? await newPage(options) : shared;
      await devTools.send('Storage.clearDataForOrigin', {
        origin: new URL(url).origin,
        storageTypes: 'cookies,local_storage',
      });
      await page.setViewportSize(viewport);
      await page.goto(url);
      return page;
    },
    close: () => browser.close(),
  };
}

export type TestBrowser = Awaited<ReturnType<typeof startBrowser>>;

export const NEW_TOPIC = 'A new topic';

export const press = (scope: Page | Locator, name: string | RegExp) =>
  scope.getByRole('button', { name, exact: true }).first().click();

/** Presses a button, and the one of the same name in the dialog that asks whether it was meant. */
export async function pressAndConfirm(page: Page, name: string) {
  await press(page, name);
  await press(page.getByRole('dialog'), name);
}

/** A harvested page, once it takes clicks. */
export async function shownFrame(page: Page, title: string) {
  await page.getByRole('region', { name: title }).locator('.page-viewport:not(:has(.skeleton))').waitFor();
  return page.frameLocator(`iframe[title="${title}"]`);
}

/** The texts that are lit up on a framed page for its nth field. */
export const highlighted = (page: Page, title: string, field: number): Promise<string[]> =>
  page
    .locator(`iframe[title="${title}"]`)
    .evaluate(
      (frame: any, name) => [...(frame.contentWindow.CSS.highlights.get(name) ?? [])].map(String),
      `field-${field}`,
    );

export async function rowsOf(page: Page, table: string) {
  const rows = await page.getByRole('table', { name: table, exact: true }).locator('tbody tr').allInnerTexts();
  return rows.map((row) => row.split(/[\t\n]+/).filter((cell) => cell.trim()));
}

export async function openToTeach(page: Page, url: string, topic: string) {
  await page.getByLabel('One address, or many').fill(url);
  await page.getByRole('combobox', { name: 'Topic' }).selectOption(topic);
  await press(page, 'Open');
  return shownFrame(page, 'The page to teach');
}

/** The preview's rows, once it answers the last click. */
export async function previewed(page: Page) {
  await page.locator('.preview[aria-busy="false"] table').waitFor();
  return rowsOf(page, 'Preview');
}

/** The sentence that sums up what a decision would publish. */
export const foretold = (scope: Page | Locator) => scope.getByText(/The site would then have/).innerText();

/** The sentence on a site's state, once it holds these words. */
export const situation = (page: Page, words: string | RegExp) =>
  page.locator('.situation', { hasText: words }).innerText();

export const choose = (page: Page, label: string, option: string) =>
  page.getByRole('combobox', { name: label, exact: true }).selectOption(option);

export async function saveSite(page: Page, name: string, newTopic?: string) {
  await press(page, 'Save the site');
  await page.getByLabel('Name of the site').fill(name);
  if (newTopic) await page.getByLabel('Name of the new topic').fill(newTopic);
  await page.getByRole('combobox', { name: 'Schedule' }).selectOption('Every Monday at 06:00');
  await press(page, 'Save and run');
  await page.getByRole('table', { name: 'Runs' }).waitFor();
}
