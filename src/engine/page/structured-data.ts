import { embeddedDocuments } from './embedded-json.js';
import { nodeText } from './text.js';
import type { Tree } from './tree.js';

export type DataSource = 'json-ld' | 'microdata' | 'open-graph' | 'state';
export type DataObject = Record<string, unknown>;

/** Something that a page tells programs, in the form of JSON whatever its source. */
export interface DataDocument {
  source: DataSource;
  value: unknown;
  /** The element that holds a microdata item. */
  node?: number;
}

export const isObject = (value: unknown): value is DataObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const MAX_PROPERTY_NODES = 60;

function propertyValue(tree: Tree, node: number): string {
  const stated = ['content', 'src', 'value'].map((name) => tree.attribute(node, name)).find(Boolean);
  const isAddress =
    tree.tag[node].name === 'link' || /url|image|availability/.test(tree.attribute(node, 'itemprop') ?? '');
  const address = isAddress ? tree.attribute(node, 'href') : undefined;
  return stated ?? address ?? (tree.end[node] - node <= MAX_PROPERTY_NODES ? nodeText(tree, node) : '');
}

/** Properties outside any item make an item of their own, since the scope is often on `<body>`, which makes no node. */
function microdata(tree: Tree): DataDocument[] {
  if (!/itemprop/i.test(tree.page.html)) return [];
  const loose: DataObject = Object.create(null);
  const documents: DataDocument[] = [];
  const open: { end: number; item: DataObject }[] = [];
  for (let node = 1; node < tree.markupSize; node++) {
    if (tree.isText(node)) continue;
    while (open.length && open[open.length - 1].end <= node) open.pop();
    const [names, type] = [tree.attribute(node, 'itemprop'), tree.attribute(node, 'itemtype')];
    const owner = open.at(-1)?.item ?? loose;
    const item = type === undefined ? undefined : (Object.assign(Object.create(null), { '@type': type }) as DataObject);
    for (const name of names?.match(/[^\s@]+/g) ?? [])
      ((owner[name] ??= []) as unknown[]).push(item ?? propertyValue(tree, node));
    if (!item) continue;
    open.push({ end: tree.end[node], item });
    if (!names) documents.push({ source: 'microdata', value: item, node });
  }
  const isProduct = loose.price ?? loose.offers ?? loose.sku;
  return [...documents, { source: 'microdata', value: isProduct ? { ...loose, '@type': 'Product' } : loose }];
}

const GRAPH_NAMES: Record<string, string> = {
  'price:amount': 'price',
  'price:currency': 'priceCurrency',
  'price:standard_amount': 'oldPrice',
  'sale_price:amount': 'salePrice',
  'original_price:amount': 'oldPrice',
  retailer_item_id: 'sku',
  mfr_part_no: 'mpn',
};

/** The page's `og:` and `product:` properties, under the names that schema.org has for them. */
export function openGraph(tree: Tree): Record<string, string> {
  const graph: Record<string, string> = Object.create(null);
  for (let node = 1; node < tree.markupSize; node++) {
    if (tree.tag[node].name !== 'meta') continue;
    const property = tree.attribute(node, 'property') ?? tree.attribute(node, 'name') ?? '';
    const [, name] = /^(?:og:product|og|product):(.+)/.exec(property) ?? [];
    const content = name && tree.attribute(node, 'content')?.trim();
    if (content) graph[Object.hasOwn(GRAPH_NAMES, name) ? GRAPH_NAMES[name] : name] ??= content;
  }
  return graph;
}

/** JSON-LD, microdata and Open Graph, in this order. */
export function structuredData(tree: Tree): DataDocument[] {
  const graph = tree.memo(openGraph);
  const isProduct = /product(?![._]group)/i.test(graph.type ?? '') || graph.price;
  return [
    ...embeddedDocuments(tree, true).map((value): DataDocument => ({ source: 'json-ld', value })),
    ...microdata(tree),
    ...(isProduct ? [{ source: 'open-graph' as const, value: { ...graph, '@type': 'Product' } }] : []),
  ];
}

/** The JSON that the page's scripts start from. */
export const embeddedState = (tree: Tree): DataDocument[] =>
  embeddedDocuments(tree, false).map((value) => ({ source: 'state', value }));
