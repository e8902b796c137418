import { GENRES, priceText, type Book } from './books.js';

/** One design of a shop. No two share their markup. */
export interface Look {
  style: string;
  list(books: Book[]): string;
}

const COMMON_STYLE = `
*{box-sizing:border-box}body{margin:0;line-height:1.4}a{color:inherit;text-decoration:none}
header{display:flex;flex-wrap:wrap;gap:16px 28px;align-items:center;padding:18px max(24px,50% - 510px)}
header>a{font-size:24px;font-weight:700}header nav{display:flex;gap:18px;flex:1;text-transform:capitalize;opacity:.85}
input{font:inherit;padding:8px 14px;border:1px solid #8885;border-radius:20px;width:200px}
main{max-width:1068px;margin:auto;padding:12px 24px}h1{font-size:26px;margin:18px 0}
button{font:inherit;font-size:14px;border:0;cursor:pointer}
.pages{display:flex;gap:10px;justify-content:center;margin:28px}.pages>*{padding:7px 15px;border:1px solid #8885;border-radius:6px}
body>footer{padding:28px;text-align:center;font-size:14px;opacity:.6}`;

/** A cover in SVG, in colours that follow from the title. */
export function coverOf({ title }: Book): string {
  const hue = [...title].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 360, 7);
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 75 100"><linearGradient id="sky" x2="0" y2="1">
<stop stop-color="hsl(${hue} 48% 32%)"/><stop offset="1" stop-color="hsl(${hue + 35} 60% 58%)"/></linearGradient>
<rect width="75" height="100" fill="url(#sky)"/><circle cx="${22 + (hue % 30)}" cy="34" r="14" fill="hsl(${hue + 45} 85% 80%)"/>
<ellipse cx="${hue % 75}" cy="100" rx="68" ry="45" fill="hsl(${hue} 45% 17%)"/></svg>`;
}

const cover = ({ slug }: Book): string => `<img src="/covers/${slug}.svg" alt="">`;

const each = (books: Book[], item: (book: Book) => string): string => books.map(item).join('\n');

export const CLASSIC: Look = {
  style: `body{font-family:Georgia,serif;background:#faf6ee;color:#33291d}header{background:#22382e;color:#f6efdf}
.shelf{display:grid;grid-template-columns:repeat(auto-fill,minmax(150px,1fr));gap:28px 22px}
.book{display:flex;flex-direction:column}.book img{width:100%;aspect-ratio:3/4;border-radius:2px 6px 6px 2px;box-shadow:0 5px 12px #0003}
.book h3{font-size:16px;margin:12px 0 2px}.byline{margin:0 0 auto;font-size:14px;color:#7a6a55}
.price{margin:8px 0;font-weight:700;color:#9b3d20}.book button{padding:7px;border-radius:4px;background:#22382e;color:#fff}`,
  list: (books) =>
    `<div class="shelf">${each(
      books,
      (book) => `<div class="book">${cover(book)}
<h3><a href="/book/${book.slug}">${book.title}</a></h3><p class="byline">by <span class="author">${book.author}</span></p>
<p class="price">${priceText(book)}</p><button>Add to basket</button></div>`,
    )}</div>`,
};

export const REDESIGNED: Look = {
  style: `body{font-family:system-ui,sans-serif;background:#f4f3fb;color:#1d1b33}header{background:#fff;border-bottom:1px solid #e2e0f2}header>a{color:#5b3df5}
.x-feed{display:grid;grid-template-columns:repeat(auto-fill,minmax(300px,1fr));gap:16px;margin:0;padding:0;list-style:none}
.x-item{display:flex;gap:16px;padding:14px;background:#fff;border-radius:16px;box-shadow:0 1px 3px #1d1b3318}
.x-item img{flex:none;width:84px;height:112px;border-radius:10px}.x-item section{display:flex;flex:1;flex-direction:column}
.x-item small{color:#77739b}.x-item footer{display:flex;justify-content:space-between;align-items:center;margin-top:auto}
.x-item em{font-style:normal;font-size:18px;font-weight:700}.x-item button{padding:6px 16px;border-radius:16px;background:#5b3df5;color:#fff}`,
  list: (books) =>
    `<ul class="x-feed">${each(
      books,
      (book) => `<li class="x-item">${cover(book)}<section><small>${book.author}</small>
<a href="/book/${book.slug}"><strong>${book.title}</strong></a><footer><em>${priceText(book)}</em><button>Buy</button></footer></section></li>`,
    )}</ul>`,
};

export const LEDGER: Look = {
  style: `body{font-family:system-ui,sans-serif;background:#fff;color:#14293d}header{background:#0d4f79;color:#fff}
table{width:100%;border-collapse:collapse}th{text-align:left;font-size:12px;letter-spacing:.08em;text-transform:uppercase;color:#62809a}
td,th{padding:9px 12px;border-bottom:1px solid #dfe9f1}td img{display:block;width:36px;height:48px;border-radius:3px}
td a{font-weight:600;color:#0d4f79}td button{padding:6px 14px;border-radius:4px;background:#f2a93b}`,
  list: (books) =>
    `<table><thead><tr><th></th><th>Title</th><th>Author</th><th>Price</th><th></th></tr></thead><tbody>${each(
      books,
      (book) => `<tr><td>${cover(book)}</td><td><a href="/book/${book.slug}">${book.title}</a></td>
<td>${book.author}</td><td><b>${priceText(book)}</b></td><td><button>Order</button></td></tr>`,
    )}</tbody></table>`,
};

export function shopPage(name: string, look: Look, heading: string, content: string): string {
  const genres = GENRES.map((genre) => `<a href="/search?q=${genre}">${genre}</a>`).join(' ');
  return `<!doctype html><html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>${heading} | ${name}</title><style>${COMMON_STYLE}${look.style}</style></head><body>
<header><a href="/">${name}</a><nav>${genres}</nav><form action="/search"><input type="search" name="q" placeholder="Search"></form></header>
<main><h1>${heading}</h1>${content}</main><footer>A shop made up for the demo. Nothing here is for sale.</footer></body></html>`;
}
