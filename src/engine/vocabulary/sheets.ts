import { meaning, type Meaning } from './meaning.js';
import type { ProductPart } from './product-names.js';

/* The words of a price list that a person keeps in a spreadsheet. */

/** Headers besides the usual names in English. None of them is a buying price. */
export const HEADERS: Partial<Record<ProductPart, Meaning>> = {
  title: meaning({
    de: 'bezeichnung, artikelbezeichnung, artikelname, produkt, produktname, titel',
    fr: 'nom, désignation, libellé, produit, titre',
    es: 'nombre, producto, título',
    it: 'nome, prodotto, titolo',
    nl: 'naam, productnaam',
    pl: 'nazwa',
  }),
  brand: meaning({ de: 'marke, hersteller', fr: 'marque', es: 'marca', nl: 'merk', pl: 'marka, producent' }),
  sku: meaning({
    en: 'item no, article no',
    de: 'artikelnummer, art nr, artikelnr',
    fr: 'référence',
    es: 'referencia',
  }),
  gtin: meaning({
    en: 'ean code, ean upc, upc ean, gtin ean, ean gtin',
    de: 'strichcode',
    fr: 'code ean, code barres',
    es: 'código de barras',
    pl: 'kod ean',
  }),
  mpn: meaning({ en: 'part no', de: 'herstellernummer, herstellerartikelnummer', fr: 'référence fabricant' }),
  price: meaning({
    en: 'our price',
    de: 'preis, verkaufspreis, vk',
    fr: 'prix, prix de vente, prix ttc',
    es: 'precio, pvp',
    it: 'prezzo',
    pt: 'preço',
    nl: 'prijs, verkoopprijs',
    sv: 'pris',
    pl: 'cena',
  }),
  availability: meaning({
    en: 'on hand, qty on hand, stock qty',
    de: 'bestand, lagerbestand, lager, verfügbar, verfügbarkeit, lieferbar',
    fr: 'en stock, disponible, disponibilité',
    es: 'existencias, disponibilidad',
    it: 'giacenza, disponibilità',
    pt: 'estoque',
    nl: 'voorraad',
    pl: 'dostępność, stan magazynowy',
  }),
};

/** With what a spreadsheet in each language writes for TRUE and FALSE. */
export const YES = meaning({
  en: 'y',
  de: 'ja, wahr',
  fr: 'oui, vrai',
  es: 'sí, verdadero',
  it: 'vero',
  pt: 'sim',
  nl: 'waar',
  pl: 'tak, prawda',
  ru: 'да',
});
export const NO = meaning({
  en: 'n, none',
  de: 'nein, falsch',
  fr: 'non, faux',
  es: 'falso',
  pt: 'não',
  nl: 'nee, onwaar',
  sv: 'nej',
  pl: 'nie, fałsz',
  ru: 'нет',
});

/** Heads the row of a table that sums up the others. */
export const TOTAL = meaning({
  en: 'total, totals, grand total, subtotal, sum',
  de: 'summe, gesamt, gesamtsumme, zwischensumme',
  fr: 'total général, sous-total',
  it: 'totale',
  nl: 'totaal',
  pl: 'suma, razem',
  ru: 'итого',
  ja: '合計',
  zh: '合计, 总计',
});
