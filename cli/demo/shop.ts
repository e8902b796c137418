import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Book } from './books.js';
import { coverOf, shopPage, type Look } from './looks.js';

/** A book shop on loopback. Its next page shows whatever `books` and `look` then are. */
export interface DemoShop {
  url: string;
  books: Book[];
  look: Look;
  close(): void;
}

const PAGE_SIZE = 12;

function pager(number: number, last: number): string {
  const numbers = Array.from({ length: last }, (_, at) => at + 1);
  const links = numbers.map((to) => (to === number ? `<b>${to}</b>` : `<a href="/?page=${to}">${to}</a>`));
  return `<nav class="pages">${links.join('')}</nav>`;
}

function contentOf(
  { books, look }: DemoShop,
  { pathname, searchParams }: URL,
): [heading: string, content: string] | undefined {
  if (pathname === '/search') {
    const word = searchParams.get('q')?.toLowerCase() ?? '';
    const found = books.filter(({ title, author, genre }) =>
      `${title} ${author} ${genre}`.toLowerCase().includes(word),
    );
    return ['Search results', found.length > 0 ? look.list(found) : '<p>No results found.</p>'];
  }
  const book = books.find(({ slug }) => pathname === `/book/${slug}`);
  if (book) return [book.title, look.list([book])];
  const number = Number(searchParams.get('page') ?? 1);
  const shown = books.slice((number - 1) * PAGE_SIZE, number * PAGE_SIZE);
  if (pathname !== '/' || shown.length === 0) return undefined;
  return ['All books', look.list(shown) + pager(number, Math.ceil(books.length / PAGE_SIZE))];
}

export async function openShop(name: string, books: Book[], look: Look): Promise<DemoShop> {
  const server = createServer((request, response) => {
    const url = URL.parse(request.url ?? '/', shop.url);
    const pictured = shop.books.find(({ slug }) => url?.pathname === `/covers/${slug}.svg`);
    if (pictured) return void response.writeHead(200, { 'content-type': 'image/svg+xml' }).end(coverOf(pictured));
    const content = url && contentOf(shop, url);
    response.writeHead(content ? 200 : 404, { 'content-type': 'text/html; charset=utf-8' });
    response.end(shopPage(name, shop.look, ...(content ?? ['Page not found', ''])));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const shop: DemoShop = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    books,
    look,
    close: () => server.close().closeAllConnections(),
  };
  return shop;
}
