import { createReadStream } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { fileError } from '../src/config/text-file.js';
import { decodePage, isCharset } from '../src/crawl/decode.js';
import { InputError } from '../src/engine/page/input-error.js';
import { DEFAULT_PAGE_LIMITS, type Page, type PageLimits } from '../src/engine/page/page.js';
import type { PageOptions } from './page-options.js';
import { tell } from './terminal.js';

/** A page with the name that it was given on the command line. */
export interface NamedPage extends Page {
  name: string;
}

export const isUrl = (name: string): boolean => /^https?:\/\//i.test(name);

function requireUrl(url: string): string {
  if (isUrl(url) && URL.canParse(url)) return url;
  throw new InputError('bad-url', `"${url}" is not a web address. Give one such as https://shop.example/books.`);
}

async function readBytes(name: string, maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of name === '-' ? process.stdin : createReadStream(name)) {
      chunks.push(chunk);
      if ((size += chunk.length) > maxBytes) break;
    }
  } catch (error) {
    const problem = fileError('read the page', name, error);
    if (/^[\w-]+(?:\.[\w-]+)+\//.test(name)) problem.message += ' A URL starts with https:// or http://.';
    throw problem;
  }
  if (size <= maxBytes) return Buffer.concat(chunks);
  throw new InputError('page-too-large', `${name} is larger than limits.maxPageBytes, which is ${maxBytes} bytes.`);
}

async function readPage(name: string, options: PageOptions, limits?: Partial<PageLimits>): Promise<NamedPage> {
  const { baseUrl, charset, render } = options;
  if (charset && !isCharset(charset)) {
    throw new InputError('bad-charset', `"${charset}" is not a charset. Give one such as utf-8 or windows-1252.`);
  }
  if (isUrl(name)) {
    const { fetchPage } = await import('../src/crawl/fetch-page.js');
    tell(`Fetching ${requireUrl(name)}`);
    // Whoever types an address can already reach it.
    return { ...(await fetchPage(name, { allowPrivateNetwork: true, charset, render, limits })), name };
  }
  const url = baseUrl ? requireUrl(baseUrl) : pathToFileURL(name).href;
  const body = await readBytes(name, limits?.maxPageBytes ?? DEFAULT_PAGE_LIMITS.maxPageBytes);
  const { status: _, headers: __, ...page } = decodePage({ url, status: 200, headers: {}, body }, charset);
  return { name, ...page };
}

export async function loadPage(name: string, options: PageOptions, limits?: Partial<PageLimits>): Promise<NamedPage> {
  const page = await readPage(name, options, limits);
  if (page.isMisread)
    tell(`${name} is not in UTF-8 and declares no other encoding. Name it, as in --charset windows-1252.`);
  return page;
}

/** One after another, so that a site gets one request at a time. */
export async function loadPages(
  names: string[],
  options: PageOptions,
  limits?: Partial<PageLimits>,
): Promise<NamedPage[]> {
  const pages: NamedPage[] = [];
  for (const name of names) pages.push(await loadPage(name, options, limits));
  return pages;
}

/** The page that a `page` column means: by its name as given, its address, or its file name. */
export function pageNamed(name: string, pages: NamedPage[]): NamedPage | undefined {
  const ending = `/${name.replace(/^\.?\//, '')}`;
  return (
    pages.find((page) => page.name === name || page.url === name) ?? pages.find((page) => page.name.endsWith(ending))
  );
}
