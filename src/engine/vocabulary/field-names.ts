import { meaning } from './meaning.js';

/* What users call fields of each type. */

export const URL_FIELD = meaning({
  markup: 'url, urls, link, links, href, image, images, img, photo, photos, picture, pictures, thumbnail*, src',
});
export const PRICE_FIELD = meaning({
  markup: 'price, prices, cost, costs, msrp, rrp, fee, fees, salary, rent, preis, prix, precio, prezzo, prijs, cena',
});
export const DATE_FIELD = meaning({ markup: 'date, dates, published, released, posted, updated, datum, fecha' });
export const CHOICE_FIELD = meaning({ markup: 'stock, availability, available, status, condition' });
export const TEXT_FIELD = meaning({
  markup:
    'title, titles, name, names, id, ids, sku, skus, isbn, ean, upc, gtin, mpn, code, codes, zip, postcode, phone, ' +
    'phones, docket, dockets, model, models, version, versions',
});
