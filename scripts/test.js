import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import { buildTypes, fail, root, run, runNode, say, setUp } from './set-up.js';

setUp();
buildTypes();

/** The tests call the server `redis-server`, whichever one was found. */
async function redisFolder() {
  const { redisProgram } = await import('../dist/src/store/embedded.js');
  const program = await redisProgram(say).catch((error) => fail(error.message));
  if (basename(program) === 'redis-server') return dirname(program);
  const link = join(root, '.cache/bin/redis-server');
  mkdirSync(dirname(link), { recursive: true });
  rmSync(link, { force: true });
  symlinkSync(program, link);
  return dirname(link);
}

async function browser() {
  const { findChromium } = await import('../dist/src/crawl/chromium.js');
  const { download, fromApt } = await import('../dist/src/programs/download.js');
  const { chromium } = await import('playwright-core');
  const present = findChromium() ?? [chromium.executablePath()].find(existsSync);
  if (present) return present;

  const packages = fromApt(['chromium', 'chromium-common', 'fonts-dejavu-core'], '/usr/lib/chromium/chromium');
  const unpacked = await download('chromium', [packages], say);
  if (unpacked) return withFonts(unpacked);
  say('Getting Chromium through Playwright. If that fails, install Chromium, or set REWRAP_CHROMIUM to its path.');
  runNode('node_modules/playwright-core/cli.js', 'install', 'chromium');
  return chromium.executablePath();
}

/** A system without a browser may have no font, and then no text has a size. */
function withFonts(program) {
  const folder = join(dirname(program), '..');
  process.env.FONTCONFIG_FILE = join(folder, 'fonts.conf');
  const settings = '<dir prefix="relative">root/usr/share/fonts</dir><cachedir prefix="xdg">fontconfig</cachedir>';
  writeFileSync(process.env.FONTCONFIG_FILE, `<fontconfig>${settings}</fontconfig>\n`);
  return program;
}

process.env.PATH += delimiter + (await redisFolder());
process.env.REWRAP_CHROMIUM = await browser();
const jest = ['--experimental-vm-modules', '--no-warnings', 'node_modules/jest/bin/jest.js'];
run(process.execPath, [...jest, ...process.argv.slice(2)], { stdio: 'inherit' });
