// A labelled corpus is a folder of TOPIC/SITE/site.json, each { fields, pages: [{ file, url, charset? }], redesignOf? }.
// Beside every NN.html stands NN.json, with its records as the page shows them. Folders that start with _ are no topics.
import { decodeBuffer } from 'encoding-sniffer';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { InputError, learn } from '../../dist/src/index.js';

const EXAMPLES = 3;
const MOST_SOURCES = 12;
const load = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));

export function readCorpus(root) {
  const manifests = readdirSync(root, { recursive: true }).filter(
    (path) => basename(path) === 'site.json' && path[0] !== '_',
  );
  return manifests.sort().map((manifest) => {
    const folder = join(root, dirname(manifest));
    const [topic, name] = manifest.split(sep);
    const { fields, pages, redesignOf } = load(root, manifest);
    const read = ({ file, url, charset = 'utf-8' }) => ({
      url,
      html: decodeBuffer(readFileSync(join(folder, file)), { userEncoding: charset }),
      records: load(folder, file.replace(/html$/, 'json')),
    });
    return { topic, name, fields, redesignOf, pages: pages.map(read) };
  });
}

/** The site's pages, the first of them carrying the fullest record of each third of theirs. */
function withExamples({ fields, pages }) {
  const records =
    pages[0].records.length > 1 ? pages[0].records : pages.slice(0, EXAMPLES).flatMap((page) => page.records);
  const size = (record) => Object.values(record).flat().length;
  const third = Math.ceil(records.length / EXAMPLES);
  const chosen = [0, third, 2 * third].flatMap((from) =>
    records
      .slice(from, from + third)
      .sort((a, b) => size(b) - size(a))
      .slice(0, 1),
  );
  return pages.map(({ url, html, records: own }) => ({
    url,
    html,
    examples: own
      .filter((record) => chosen.includes(record))
      .map((record) => Object.fromEntries(Object.entries(record).filter(([name]) => name in fields))),
  }));
}

/** Each site's wrapper. A site whose labels are refused as examples is named and left out. */
export function learnSites(sites) {
  const wrappers = new Map();
  for (const site of sites) {
    try {
      wrappers.set(site, learn({ fields: site.fields, pages: withExamples(site) }));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      console.warn(`Left out ${site.topic}/${site.name}: ${error.message}`);
    }
  }
  return wrappers;
}

/** The pages that adaptation gets to see. It is judged on all. */
export const firstHalf = (pages) => pages.slice(0, Math.max(2, Math.ceil(pages.length / 2)));

/** Editions of one site carry a year in their names. */
const publisherOf = ({ name }) => name.split(/-\d{4}/)[0];

/** What a site can be adapted from: other publishers of its topic, alone and together, and its own other editions. */
export function sourceGroups(target, sites) {
  const ofTopic = sites.filter((site) => site.topic === target.topic && site !== target);
  const strangers = ofTopic.filter((site) => publisherOf(site) !== publisherOf(target));
  const editions = ofTopic.filter((site) => site.redesignOf === target.name || target.redesignOf === site.name);
  const start = strangers.findIndex((site) => site.name > target.name);
  const nearest = [...strangers.slice(start), ...strangers.slice(0, start)].slice(0, MOST_SOURCES);
  return {
    many: strangers.length ? [nearest] : [],
    one: nearest.slice(0, 2).map((site) => [site]),
    editions: editions.map((site) => [site]),
  };
}
