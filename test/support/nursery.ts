import { serve, type Answer, type Received } from './shop-server.js';

export interface Plant {
  id: number;
  name: string;
  price: number;
  /** The price before a sale, which is shown struck. */
  was?: number;
}

const KINDS = 'Salie Munt Tijm Varen Anjer Aster Klaver Lelie Papaver Viooltje Hortensia Lavendel Rozemarijn'.split(
  ' ',
);
const LOOKS = 'Blauwe Witte Kleine Wilde Gele Late Bonte Hoge Zachte Vroege Gouden'.split(' ');
const PAGE_SIZE = 8;

export const NURSERY_FIELDS = { name: 'text', price: 'price', url: 'url', photo: 'url' };

export const plant = (id: number): Plant => ({
  id,
  name: `${LOOKS[id % 11]} ${KINDS[id % 13]}`,
  price: 24 + ((id * 29) % 70) + [0.95, 0.5, 0.25][id % 3],
});
export const plants = (count: number, first = 1) => Array.from({ length: count }, (_, at) => plant(first + at));

export const euros = (amount: number) => `€ ${amount.toFixed(2).replace('.', ',')}`;
export const amountTag = (amount: number) => `<em class="bedrag">${euros(amount)}</em>`;
export const priceBox = ({ price, was }: Plant) => (was ? `<del>${amountTag(was)}</del> ` : '') + amountTag(price);

const ACCOUNT = '<a href="/account">Hoveniersaccount</a> <a href="/afmelden">Afmelden</a>';

export const framed = (main: string, account = ACCOUNT) =>
  `<!doctype html><html lang="nl"><head><title>Kwekerij</title></head><body><nav><a href="/">Kwekerij De Wingerd</a> <a href="/tuinadvies">Tuinadvies</a> ${account}</nav><div id="inhoud">${main}</div><address>Dijkweg 4, open van dinsdag tot zaterdag</address></body></html>`;

export const WALL =
  '<!doctype html><html lang="nl"><head><title>Even geduld</title></head><body><h2>U staat in de rij</h2><p>Er zijn veel bezoekers voor u. Ververs deze pagina niet.</p></body></html>';

/** How the nursery departs from its usual ways. */
export interface Faults {
  /** What stands in place of a plant's price. */
  box?(plant: Plant): string | undefined;
  /** The plants of one page. */
  rows?(rows: Plant[], number: number): Plant[];
  /** Answers in place of a list page. */
  page?(html: string, number: number): Answer;
  account?: string;
  /** Sees each request first. */
  intercept?(request: Received): Answer;
}

/** A Dutch shop of eight plants a page. */
export async function startNursery(options: { plants?: Plant[]; statesTotal?: boolean; ownPrices?: boolean } = {}) {
  const shop = {
    ...{ plants: plants(26), statesTotal: true, ownPrices: false, ...options },
    /** No longer listed, though their pages are still there. */
    unlisted: [] as Plant[],
    faults: {} as Faults,
  };
  let served = 0;

  let photoOf = (id: number) => `https://foto0.example/${id}.webp`;
  const tile = (each: Plant) =>
    `<article class="plant"><img src="${photoOf(each.id)}" alt=""><a class="naam" href="/plant/${each.id}">${each.name}</a><p class="kosten">${shop.faults.box?.(each) ?? priceBox(each)}</p></article>`;

  function listing(all: Plant[], number: number): Answer {
    const start = (number - 1) * PAGE_SIZE;
    if (number > 1 && start >= all.length) return 404;
    const usual = all.slice(start, start + PAGE_SIZE);
    const rows = shop.faults.rows?.(usual, number) ?? usual;
    const total = shop.statesTotal ? `<small>${start + 1}–${start + usual.length} van ${all.length}</small>` : '';
    const next = start + PAGE_SIZE < all.length ? `<a class="verder" href="?pagina=${number + 1}">Volgende</a>` : '';
    const html = framed(
      `<h1>Planten</h1>${total}<section class="kas">${rows.map(tile).join('')}</section>${next}`,
      shop.faults.account,
    );
    return shop.faults.page?.(html, number) ?? html;
  }

  const server = await serve((request) => {
    const { pathname, searchParams } = request.url;
    served++;
    const intercepted = shop.faults.intercept?.(request);
    if (intercepted !== undefined) return intercepted;
    const number = Number(searchParams.get('pagina') ?? 1);
    if (pathname === '/planten') return listing(shop.plants, number);
    const own = [...shop.plants, ...shop.unlisted].find(({ id }) => pathname === `/plant/${id}`);
    const price = own && shop.ownPrices ? `<div class="koop">${priceBox(own)}</div>` : '';
    return own && framed(`<h1>${own.name}</h1>${price}<p>Artikel <b class="code">KW${7000 + own.id}</b></p>`);
  });

  return Object.assign(shop, server, {
    tile,
    /** From now on the photos come from another host, with another stamp, on each request. */
    churn: () => void (photoOf = (id) => `https://foto${served % 3}.example/${id}.webp?versie=${served}`),
    /** Takes plants off the list, and with `pageStays` leaves their own pages. */
    drop(ids: number[], pageStays = false) {
      if (pageStays) shop.unlisted.push(...shop.plants.filter(({ id }) => ids.includes(id)));
      shop.plants = shop.plants.filter(({ id }) => !ids.includes(id));
    },
    /** The settings of a site that reads it. */
    settings: () => ({
      start: [`${server.origin}/planten`],
      locale: 'nl-NL',
      examples: shop.plants
        .slice(0, 3)
        .map(({ id, name, price }) => ({ name, price: euros(price), url: `/plant/${id}`, photo: photoOf(id) })),
    }),
  });
}

export type Nursery = Awaited<ReturnType<typeof startNursery>>;
