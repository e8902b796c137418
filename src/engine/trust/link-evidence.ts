import { share, tallyOf } from '../page/statistics.js';
import { resolveUrl } from '../page/text.js';
import { withoutTracking } from '../values/url.js';
import type { FoundRecord } from '../wrapper/apply.js';
import { compileSource } from '../wrapper/reading.js';
import { finding, quoted, type Evidence } from './proposal.js';

const MAX_UNCLEAR = 0.2;
const FILE_KIND = /^(?:pdf|docx?|xlsx?|mp3|mp4|zip)$/;

const wordsOfAddress = (address: string): Set<string> =>
  new Set(
    address
      .toLowerCase()
      .replace(/^\w+:\/\/[^/]*/, '')
      .match(/[a-z][a-z\d]+/g),
  );

/** Another link of the record that could as well be the field. */
function rivalOf(record: FoundRecord, name: string, lead: string, usualWords: string[]): string | undefined {
  const { tree, element } = record.territory;
  const [{ node, text }] = record.values[name];
  // A product's own page has too many links to compare, and a record's pictures are all its own.
  if (!element.from || tree.tag[node].name !== 'a') return undefined;
  const read = compileSource({ source: '@href' }, { type: 'url' });
  const isOwn = (address: string): boolean => withoutTracking(address) === withoutTracking(text);
  const links: { at: number; address: string }[] = [];
  for (let at = element.from; at < element.to; at++)
    if (tree.tag[at].name === 'a' && read(tree, at)) links.push({ at, address: resolveUrl(tree, read(tree, at)) });
  const leadNode = record.values[lead][0].node;
  const isOfLead = ({ at }: { at: number }): boolean => tree.holds(at, leadNode) || tree.holds(leadNode, at);
  const [own, others] = [true, false].map((wanted) => links.filter(({ address }) => isOwn(address) === wanted));
  const fitOf = (address: string): number => usualWords.filter((word) => wordsOfAddress(address).has(word)).length;
  const isFirst = own.some(isOfLead) || (!others.some(isOfLead) && own.length > 1);
  const lacksKind = usualWords.some((word) => FILE_KIND.test(word) && !wordsOfAddress(text).has(word));
  const winsTies = isFirst && !lacksKind;
  return others
    .filter(({ address }) => /^http/.test(address))
    .find(({ address }) => fitOf(address) >= fitOf(text) + Number(winsTies))?.address;
}

/** Of a record's links, is the one taken the only one, the one most like the known addresses, or else that of its name? */
export function oneLink(records: FoundRecord[], name: string, lead: string, known: string[]): Evidence {
  const uses = tallyOf(known.flatMap((address) => [...wordsOfAddress(address)]));
  const usualWords = [...uses].flatMap(([word, count]) => (count > known.length / 2 ? [word] : []));
  const rivals = records.filter(({ values }) => values[name]).map((record) => rivalOf(record, name, lead, usualWords));
  const supports = share(rivals, Boolean) <= MAX_UNCLEAR;
  const message = supports
    ? `No other link of a record could be its ${name}.`
    : `Other links could be ${name} as well, such as ${quoted(rivals.find(Boolean) ?? '')}.`;
  return finding('one-link', supports, message, name);
}
