import { meaning } from './meaning.js';

/* The words by which a shop's pages name the parts of a product, and what stands around it. */

export const PRODUCT = meaning({
  markup:
    'product*, produkt*, produit*, producto*, produto*, prodott*, prod, prd, pdp, goods, article, artikel, tovar*, urun*',
});

export const TITLE = meaning({
  markup: 'title, name, heading, headline, titel, titre, titulo, titolo, nom, nome, nombre, naam, nazwa, nazev, tit',
});

/** Texts of a card that are easily taken for its title. */
export const NOT_TITLE = meaning({
  markup:
    'brand*, vendor, manufacturer, seller, shop name, store name, category, cat, subtitle, sub title, color, colour, ' +
    'swatch*, variant, review*, rating*, badge*, label, promo*, delivery, shipping, sku, button, btn, wishlist, compare',
});

export const ASIDE = meaning({
  markup:
    'related, recommend*, upsell*, up sell*, crosssell*, cross sell*, similar, recently, viewed, also, accessories, suggest*, ' +
    'bundle*, together, complementary, minicart, mini cart, cart drawer, basket, menu, megamenu, nav, navbar, navigation, ' +
    'breadcrumb*, footer, modal, popup, drawer, announcement*, newsletter, cookie*',
});

export const CAROUSEL = meaning({
  markup: 'carousel*, slider*, slide, swiper*, slick*, owl, splide*, glide*, flickity*',
});

export const RESULTS = meaning({ markup: 'grid, result*, listing*, catalog*, collection, category, plp, search' });

export const SKU = meaning({
  en: 'sku, item, item no, item number, item code, item id, product code, product id, product no, product number, article, article no, article number, art no, style, style no, style code, style number, code, ref, reference, stock code, catalog number, cat no, id',
  de: 'artikelnummer, artikel nr, art nr, artnr, bestellnummer, bestell nr, produktnummer',
  fr: 'référence, réf, code article, code produit, ugs',
  es: 'referencia, código, cód, código de producto, código del producto',
  it: 'codice, codice articolo, codice prodotto, cod, riferimento',
  pt: 'código do produto',
  nl: 'artikelcode, productcode',
  sv: 'artikelnr',
  da: 'varenummer, varenr',
  fi: 'tuotenumero, tuotekoodi',
  pl: 'kod, kod produktu, indeks, symbol, nr katalogowy',
  cs: 'kód zboží, katalogové číslo',
  hu: 'cikkszám',
  ro: 'cod produs, codul produsului, articol',
  el: 'κωδικός, κωδικός προϊόντος',
  tr: 'ürün kodu, stok kodu',
  ru: 'артикул, арт, код, код товара, код продукта',
  uk: 'код товару',
  ar: 'رمز المنتج',
  he: 'מק ט',
  vi: 'mã sản phẩm, mã sp',
  th: 'รหัสสินค้า',
  ja: '商品番号, 商品コード, 品番',
  zh: '商品编号, 商品編號, 货号, 貨號',
  ko: '상품번호, 상품코드',
});

export const GTIN = meaning({
  en: 'gtin, gtin #, ean, ean #, ean code, upc, upc code, isbn, isbn #, barcode',
  ru: 'штрихкод',
  ja: 'jan, janコード',
});

export const MPN = meaning({
  en: 'mpn, mfr, mfr part, mfg part, mfr no, part number, part no, manufacturer part number, model number, model no',
  de: 'herstellernummer, hersteller nr, herstellerartikelnummer',
  fr: 'référence fabricant, réf fabricant',
  ja: '型番',
});

export const BRAND = meaning({
  en: 'brand, manufacturer, vendor',
  de: 'marke, hersteller',
  fr: 'marque, fabricant',
  es: 'marca, fabricante',
  nl: 'merk',
  sv: 'varumärke',
  pl: 'marka, producent',
  cs: 'značka, výrobce',
  ru: 'бренд, производитель',
  vi: 'thương hiệu',
  ja: 'ブランド, メーカー',
  zh: '品牌',
  ko: '브랜드',
});

export const SKU_NAME = meaning({
  markup:
    'sku, product code, item code, item number, product number, article number, product reference, articul, artikul',
});

/** The whole name of an attribute or an input that holds the shop's number for a product. */
export const PRODUCT_ID = meaning({
  en: 'product, product id, productid, id product, pid, item id, itemid, goods id, add to cart, asin, listing id',
});

/** Classes that come and go with a reduction or with stock. */
export const STATE_OF_SALE = meaning({
  markup:
    'sale, on sale, special, discount*, reduced, promo*, regular, normal, in stock, available, purchasable, simple, variable, active, selected',
});
