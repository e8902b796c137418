import { extname } from 'node:path';
import { InputError } from '../engine/page/input-error.js';
import { withoutTracking } from '../engine/values/url.js';
import { DELIMITERS, splitRows, statedDelimiter, type Row } from './csv.js';
import { readTextFile, refuseWorkbook } from './text-file.js';

/** A list of product pages as a person gave it. */
export interface AddressList {
  /** Each once, in the order given. */
  urls: string[];
  /** The lines that name no page, counted from 1. */
  skipped: { line: number; text: string }[];
}

const DEFAULT_MAX_URLS = 10_000;
const MAX_QUOTED = 100;

/** A cell may hold more than its address, as `=HYPERLINK("https://…")` does. */
const WITH_SCHEME = /https?:\/\/[^\s"<>]+/gi;
/** A browser's address bar leaves out the scheme. With no path or `www.`, it could be a shop's name or a file's. */
const WITHOUT_SCHEME = /^(?:www\.\S+|(?:[\p{L}\d-]+\.)+\p{L}{2,}(?::\d+)?\/\S*)$/u;
const PICTURE = /\.(?:jpe?g|png|gif|webp|avif|svg)$/i;
const PICTURE_HEADER = /image|img|photo|picture|thumb/i;

/** The page that a typed address means, or undefined if it is none. A fragment stays, since it may select a variant. */
export function addressOf(typed: string): string | undefined {
  const text = typed.trim();
  const url = /\s/.test(text) ? null : URL.parse(WITHOUT_SCHEME.test(text) ? `https://${text}` : text);
  return url && /^https?:$/.test(url.protocol) && !url.username ? withoutTracking(url.href) : undefined;
}

/** An address's host, as it can stand in a site's name. */
export const shopOf = (url: string): string => new URL(url).host.replace(/^www\./, '').replace(/[^\w.-]/g, '_');

function addressesIn(cell: string): string[] {
  const urls = (cell.match(WITH_SCHEME) ?? [cell]).flatMap((text) => addressOf(text) ?? []);
  return urls.filter((url) => !PICTURE.test(new URL(url).pathname));
}

const hasAddress = ({ cells }: Row): boolean => cells.some((cell) => addressesIn(cell).length > 0);

/** What stands above the first address is a title or a header, unless it looks like an address that was mistyped. */
function headingOf(rows: Row[]): Row[] {
  const first = rows.findIndex((row) => hasAddress(row) || /:\/|^ht+ps?\b/i.test(row.cells.join(' ')));
  return rows.slice(0, Math.max(first, 0));
}

/** An address may itself hold a comma or a semicolon, so a sign separates columns only if more than they speak for it. */
function isTable(rows: Row[], isCsv: boolean): boolean {
  const listed = rows.filter(hasAddress);
  const wide = listed.filter(({ cells }) => cells.length > 1);
  const header = headingOf(rows).at(-1);
  if (wide.length * 2 <= listed.length) return false;
  if (header) return header.cells.length > 1;
  return (
    (isCsv && wide.every(({ cells }) => cells.length === wide[0].cells.length)) ||
    wide.every(({ cells }) => cells.slice(1).some((cell) => addressesIn(cell).length > 0))
  );
}

function rowsOf(text: string, isCsv: boolean): Row[] {
  const { delimiter, body } = statedDelimiter(text);
  const tables = (delimiter ? [delimiter] : DELIMITERS).flatMap((each) => {
    try {
      const rows = body.includes(each) ? splitRows(body, each) : [];
      return isTable(rows, isCsv) ? [rows] : [];
    } catch {
      return [];
    }
  });
  const widthOf = ([first]: Row[]): number => first.cells.length;
  const lines = body
    .split(/\r\n?|\n/)
    .map((line, at) => ({ line: at + 1, cells: [line.trim().replace(/^"(.*)"$/, '$1')] }));
  return tables.sort((a, b) => widthOf(b) - widthOf(a))[0] ?? lines.filter(({ cells }) => /[^\s,;|]/.test(cells[0]));
}

function listOf(rows: Row[], heading: Row[] = []): AddressList {
  const header = heading.at(-1)?.cells ?? [];
  const urls = new Set<string>();
  const skipped: AddressList['skipped'] = [];
  for (const { line, cells } of rows) {
    const found = cells.flatMap((cell, at) => (PICTURE_HEADER.test(header[at] ?? '') ? [] : addressesIn(cell)));
    found.forEach((url) => urls.add(url));
    if (found.length === 0 && cells.join() !== header.join())
      skipped.push({ line, text: cells.filter(Boolean).join(' ') });
  }
  return { urls: [...urls], skipped };
}

/** The addresses of a list that was typed one to an item. */
export const typedAddresses = (items: string[]): AddressList =>
  listOf(items.map((item, at) => ({ line: at + 1, cells: [item.trim()] })));

/** The addresses in a text with one to a line, or in any columns of a table. A line that begins with `#` is a comment. */
export function addressesInText(text: string, isCsv = false): AddressList {
  const rows = rowsOf(
    text.replace(/^\s?#(?![,;\t|]).*/gm, (comment) => comment.replace(/[^\r\n]/g, '')),
    isCsv,
  );
  const heading = headingOf(rows);
  return listOf(rows.slice(heading.length), heading);
}

export function readAddresses(path: string): AddressList {
  refuseWorkbook(path, 'bad-urls');
  return addressesInText(readTextFile(path, 'file of addresses'), /^\.[ct]sv$/i.test(extname(path)));
}

export function refuseUnlessUsable({ urls }: AddressList, maxUrls = DEFAULT_MAX_URLS): void {
  if (urls.length === 0)
    throw new InputError('bad-urls', 'The list has no address of a page, such as https://shop.example/p/1.', 'urls');
  if (urls.length > maxUrls)
    throw new InputError(
      'bad-urls',
      `The list has ${urls.length} addresses, more than limits.maxUrls (${maxUrls}).`,
      'urls',
    );
}

export const skippedText = (text: string): string =>
  `"${text.slice(0, MAX_QUOTED)}" is not the address of a page, and is skipped`;
