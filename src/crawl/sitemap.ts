import { Parser } from 'htmlparser2';
import { decompress, isGzip } from './decompress.js';
import type { Resource } from './exchange.js';
import { FetchError } from './fetch-error.js';
import { isSameSite, resolveLink } from './links.js';

export interface Sitemap {
  pages: string[];
  /** The further sitemaps that an index names. */
  sitemaps: string[];
}

function parseXml(xml: string): Sitemap | undefined {
  const sitemap: Sitemap = { pages: [], sitemaps: [] };
  let root: string | undefined;
  let text = '';
  const parser = new Parser(
    {
      onopentagname(name) {
        root ??= name;
        text = '';
      },
      ontext: (part) => (text += part),
      onclosetag(name) {
        if (name === 'loc') (root === 'urlset' ? sitemap.pages : sitemap.sitemaps).push(text.trim());
      },
    },
    { xmlMode: true },
  );
  parser.end(xml);
  return root === 'urlset' || root === 'sitemapindex' ? sitemap : undefined;
}

/** Reads the forms of sitemaps.org: XML or one address a line, gzipped or not. Addresses on other hosts are dropped. */
export function readSitemap({ url, body }: Resource, maxBytes: number): Sitemap {
  const notSitemap = new FetchError('not-a-sitemap', `${url} is not a sitemap.`, url);
  let text: string;
  try {
    text = String(decompress(body, isGzip(body) ? 'gzip' : '', url, maxBytes)).trim();
  } catch (error) {
    throw error instanceof FetchError ? error : notSitemap;
  }
  const sitemap = text.startsWith('http') ? { pages: text.split(/\s+/), sitemaps: [] } : parseXml(text);
  if (!sitemap) throw notSitemap;
  const onSite = (addresses: string[]): string[] =>
    addresses.flatMap((address) => resolveLink(address, url) ?? []).filter((address) => isSameSite(address, url));
  return { pages: onSite(sitemap.pages), sitemaps: onSite(sitemap.sitemaps) };
}
