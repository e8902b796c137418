import { decodeBuffer } from 'encoding-sniffer';
import { fetchResource } from '../../crawl/fetch-page.js';
import { InputError } from '../../engine/page/input-error.js';
import { numberAssets, rewriteCss } from './assets.js';
import type { OpenPage } from './open-pages.js';

/** Short, because a browser keeps only six connections to the daemon, and the dashboard needs one of them. */
const LIMITS = { maxPageBytes: 5 * 1024 * 1024, requestTimeoutMs: 5000 };
const SHOWN_TYPE = /^(image|font)\/[\w.+-]+$/;

export interface AssetRequest {
  number: number;
  hosts: 'own' | 'all';
  allowPrivateNetwork: boolean;
}

/** Fetches a page's style sheet, image or font through the crawler's guard. Nothing comes back as a type that runs. */
export async function fetchAsset(
  { page, assets }: OpenPage,
  { number, hosts, allowPrivateNetwork }: AssetRequest,
): Promise<{ type: string; body: Buffer | string }> {
  const missing = new InputError('asset-not-found', 'The page has no such style sheet, image or font.');
  const url = assets[number];
  if (!url || (hosts === 'own' && new URL(url).origin !== new URL(page.url).origin)) throw missing;

  const asset = await fetchResource(url, { allowPrivateNetwork, limits: LIMITS }).catch(() => undefined);
  if (asset?.status !== 200) throw missing;
  const type = (asset.headers['content-type'] ?? '').split(';')[0].trim().toLowerCase();
  if (type !== 'text/css') return { type: SHOWN_TYPE.test(type) ? type : 'application/octet-stream', body: asset.body };
  const css = decodeBuffer(asset.body, { defaultEncoding: 'utf-8' });
  return { type: 'text/css; charset=utf-8', body: rewriteCss(css, numberAssets(assets, asset.url)) };
}
