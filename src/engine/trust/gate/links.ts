import { share, tallyOf } from '../../page/statistics.js';
import { resolveUrl } from '../../page/text.js';
import { withoutTracking } from '../../values/url.js';
import type { FoundRecord } from '../../wrapper/apply.js';
import { compileSource } from '../../wrapper/reading.js';
import { finding, quoted, type Evidence } from '../proposal.js';

const MAX_UNCLEAR = 0.1;
const FILE_KIND = /^(?:pdf|docx?|xlsx?|mp3|mp4|zip)$/;

const wordsOfAddress = (address: string): Set<string> =>
  new Set(
    address
      .toLowerCase()
      .replace(/^\w+:\/\/[^/]*/, '')
      .match(/[a-z][a-z\d]+/g),
  );

/** The other links of the record that could as well be the field. */
function rivalsOf(record: FoundRecord, name: string, lead: string, usualWords: string[]): string[] {
  const { tree, element } = record.territory;
  const [{ text }] = record.values[name];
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
    .map(({ address }) => address)
    .filter((address) => /^http/.test(address) && fitOf(address) >= fitOf(text) + Number(winsTies));
}

/** Of a record's links, is the one taken the only one, the one most like the known addresses, or else that of its name? */
export function oneLink(records: FoundRecord[], name: string, lead: string, known: string[]): Evidence[] {
  const uses = tallyOf(known.flatMap((address) => [...wordsOfAddress(address)]));
  const usualWords = [...uses].flatMap(([word, count]) => (count > known.length / 2 ? [word] : []));
  const linked = records.filter(({ values, territory }) => territory.tree.tag[values[name]?.[0].node]?.name === 'a');
  if (!linked.length) return [];
  const all = linked.map((record) => rivalsOf(record, name, lead, usualWords));
  // A link that most records share leads to a help page or a basket.
  const shared = tallyOf(all.flatMap((own) => [...new Set(own)]));
  const rivals = all.map((own) => own.find((address) => (shared.get(address) ?? 0) <= Math.max(2, all.length / 2)));
  const supports = share(rivals, Boolean) <= MAX_UNCLEAR;
  const message = supports
    ? `No other link of a record could be its ${name}.`
    : `Other links could be ${name} as well, such as ${quoted(rivals.find(Boolean) ?? '')}.`;
  return [finding('one-link', supports, message, name)];
}
