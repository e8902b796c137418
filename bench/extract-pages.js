// Generated shop pages for the extraction and scaling benchmarks, each with the selectors that a person would write.

const WORDS =
  'Amber Birch Cedar Delta Ember Flint Grove Heath Ivory Juniper Kelp Larch Maple Nickel Onyx Pewter Quartz'.split(' ');
const THINGS = 'Kettle Lamp Stool Planter Clock Basket Tray Lantern Bowl Mirror Bench'.split(' ');
const BRANDS = ['Norvik', 'Casa Brava', 'Tamsin Works', 'Okapi', 'Hollis Brothers', 'Veld', 'Alder Finch'];
const ICON = '<svg viewBox="0 0 24 24" aria-hidden="true"><path d="M12 2l3 7h7l-6 5 2 8-6-4-6 4 2-8-6-5h7z"/></svg>';

export const ORIGIN = 'https://shop.example';
export const FIELDS = {
  title: { type: 'text' },
  brand: { type: 'text' },
  price: { type: 'price' },
  url: { type: 'url' },
};

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));

export function makeRecords(count, first = 0) {
  return times(count, (at) => {
    const id = first + at;
    const pick = (items, step = 1) => items[Math.floor(id / step) % items.length];
    return {
      title: `${pick(WORDS)} ${pick(WORDS, WORDS.length)} ${pick(THINGS)} ${100 + id}`,
      brand: pick(BRANDS),
      price: `$${(5 + ((id * 7919) % 19_000) / 100).toFixed(2)}`,
      url: `${ORIGIN}/item/${id}`,
    };
  });
}

const path = ({ url }) => url.slice(ORIGIN.length);
const menu = (links) =>
  `<ul class="menu">${times(links, (at) => `<li class="menu-item"><a href="/c/${at}">Department ${at}</a></li>`).join('')}</ul>`;

export const LAYOUTS = {
  /** Almost every tag holds a value: the worst case for Rewrap against a parser that builds nothing. */
  table: {
    html: (records) =>
      `<html><body><table id="stock"><tbody>${records
        .map(
          (r) => `<tr><td><b>${r.price}</b></td><td><a href="${path(r)}">${r.title}</a></td><td>${r.brand}</td></tr>`,
        )
        .join('\n')}</tbody></table></body></html>`,
    selectors: { record: '#stock tr', title: 'a', brand: 'td:nth-child(3)', price: 'b' },
  },
  grid: {
    html: (records) =>
      `<html><body>${menu(20)}<div class="grid">${records
        .map(
          (r) =>
            `<div class="card"><img src="${path(r)}.jpg" alt=""><h3><a href="${path(r)}">${r.title}</a></h3>` +
            `<p class="brand">${r.brand}</p><span class="price">${r.price}</span><button>Add to cart</button></div>`,
        )
        .join('\n')}</div></body></html>`,
    selectors: { record: '.card', title: 'h3 a', brand: '.brand', price: '.price' },
  },
  /** Menus, icons, utility classes and a large script around the records, as on most shops today. */
  storefront: {
    html: (records) =>
      `<html><head><script>${'window.track("view", { list: "all", at: 1 });\n'.repeat(2000)}</script></head><body>${menu(400)}<main><ul class="results">${records
        .map(
          (r) =>
            `<li class="tile col-span-1 flex flex-col rounded-lg shadow-sm"><div class="media relative aspect-square"><picture>` +
            `<source srcset="${path(r)}-400.webp 400w, ${path(r)}-800.webp 800w"><img loading="lazy" src="${path(r)}.jpg" alt=""></picture></div>` +
            `<div class="body p-4"><span class="vendor text-xs uppercase">${r.brand}</span><a class="name font-medium" href="${path(r)}">${r.title}</a>` +
            `<div class="stars flex gap-1">${ICON.repeat(5)}</div><div class="mt-2"><span class="amount text-lg">${r.price}</span></div>` +
            `<form action="/cart" method="post"><button class="btn btn-primary w-full">${ICON}Add to cart</button></form></div></li>`,
        )
        .join('\n')}</ul></main><footer>${menu(80)}</footer></body></html>`,
    selectors: { record: '.tile', title: 'a.name', brand: '.vendor', price: '.amount' },
  },
};

export const pageOf = (layout, records) => ({ url: `${ORIGIN}/list`, html: LAYOUTS[layout].html(records) });
