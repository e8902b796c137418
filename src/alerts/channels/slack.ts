import type { ChannelOf } from '../../config/alert-schema.js';
import type { Message } from '../alert.js';
import { clip, word } from '../wording.js';
import { post } from './webhook.js';

// Slack refuses a message past any of these.
const HEADER_LENGTH = 150;
const SECTION_LENGTH = 3000;
/** Slack also refuses blocks that are too long in all, at a size that it does not state. */
const MESSAGE_BYTES = 10_000;

const escaped = (text: string): string => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

/** In plain text a page's words can mention no one and disguise no link. */
const block = (type: string, text: string): object => ({ type, text: { type: 'plain_text', text, emoji: false } });

/** The first lines of a paragraph that fit, and the number of the others. */
function shortened(paragraph: string, bytes: number): string {
  const lines = paragraph.split('\n');
  let room = bytes;
  const kept = lines.filter((line, at) => (room -= Buffer.byteLength(JSON.stringify(line))) >= 0 || at === 0);
  const left = lines.length - kept.length;
  return left > 0 ? [...kept, `… and ${left} more lines, for which Slack has no room.`].join('\n') : paragraph;
}

function sectionsOf(paragraph: string): string[] {
  const sections: string[] = [];
  for (const line of paragraph.split('\n')) {
    const open = sections.at(-1);
    if (open !== undefined && open.length + line.length < SECTION_LENGTH) sections[sections.length - 1] += `\n${line}`;
    else sections.push(line);
  }
  return sections;
}

export async function sendSlack(channel: ChannelOf<'slack'>, message: Message): Promise<void> {
  const { title, paragraphs } = word(message);
  // A lone alert's first line is the title.
  const fits = title.length <= HEADER_LENGTH;
  const body = paragraphs.map((text) => (fits && text.startsWith(title) ? text.slice(title.length).trim() : text));
  const sections = body.filter(Boolean).flatMap((text) => sectionsOf(shortened(text, MESSAGE_BYTES / body.length)));
  const blocks = [block('header', clip(title, HEADER_LENGTH)), ...sections.map((text) => block('section', text))];
  const payload = { text: escaped(title), mrkdwn: false, unfurl_links: false, blocks };
  await post(channel, JSON.stringify(payload));
}
