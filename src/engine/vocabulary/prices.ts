import { meaning } from './meaning.js';

/* The words that say what an amount is. */

export const PRICE = meaning({
  en: 'price, prices, pricing, cost',
  de: 'preis',
  fr: 'prix',
  es: 'precio',
  it: 'prezzo',
  pt: 'preço',
  nl: 'prijs',
  sv: 'pris',
  fi: 'hinta',
  pl: 'cena',
  ro: 'preț',
  el: 'τιμή',
  tr: 'fiyat*',
  ru: 'цена',
  uk: 'ціна',
  ar: 'السعر, سعر',
  he: 'מחיר',
  id: 'harga',
  vi: 'giá',
  th: 'ราคา',
  ja: '価格, 値段',
  zh: '价格, 價格, 售价',
  ko: '가격, 판매가',
  markup: 'money, amount, prc, price*',
});

export const FRACTION = meaning({ markup: 'cent, cents, centavos, centimes, pence, decimal*, fraction*' });

/** Stands before a price that is no longer asked, or that the maker recommends. */
export const FORMER = meaning({
  en:
    'was, were, before, previously, formerly, originally, orig, original, original price, old price, previous price, ' +
    'list, list price, retail, retail price, rrp, msrp, srp, mrp, m r p, compare at, compare at price, compared to, ' +
    'comp value, valued at, instead of, lowest price, typical, typical price, reduced from',
  de: 'statt, uvp, vorher, bisher, ehemals, ursprünglich*, alter preis, listenpreis, niedrigster preis',
  fr: 'au lieu de, avant, ancien prix, prix initial, prix conseillé, prix barré, prix de référence, prix d origine',
  es: 'antes, precio anterior, precio original, precio de lista, pvp, pvpr',
  it: 'prima, anziché, invece di, prezzo di listino, prezzo precedente, prezzo consigliato, prezzo originale',
  pt: 'era, preço anterior, preço original, preço antigo',
  nl: 'adviesprijs, oude prijs, voorheen',
  sv: 'tidigare, tidigare pris, rek pris',
  da: 'førpris, før, vejl pris',
  no: 'veil pris',
  fi: 'ennen, ovh',
  pl: 'poprzednia cena, stara cena, cena katalogowa, najniższa cena, przed obniżką, zamiast',
  cs: 'původně, původní cena, dříve',
  hu: 'eredeti ár, korábbi ár',
  ro: 'preț vechi, prp',
  el: 'αρχική τιμή',
  tr: 'eski fiyat*, liste fiyatı',
  ru: 'старая цена, было, вместо, без скидки',
  uk: 'стара ціна, було',
  ar: 'بدلا من, السعر الأصلي',
  he: 'במקום',
  id: 'harga awal, harga asli',
  vi: 'giá gốc, giá niêm yết',
  th: 'ราคาเดิม',
  ja: '定価, 参考価格, 希望小売価格',
  zh: '原价, 原價, 定价, 市场价',
  ko: '정가, 원가, 소비자가, 기존가',
});

/** Names the price in force when it stands alone, and the former one beside a lower price. */
export const REGULAR = meaning({
  en: 'regular, reg, regular price, reg price, normal price, normally, usually, standard price, full price',
  de: 'normaler preis, regulärer preis, normalpreis',
  fr: 'prix habituel, prix normal, prix régulier',
  es: 'precio habitual, precio normal, precio regular',
  it: 'prezzo normale, prezzo pieno',
  pt: 'preço normal',
  nl: 'normale prijs',
  sv: 'ord pris, ordinarie pris',
  da: 'normalpris',
  fi: 'normaalihinta',
  pl: 'cena regularna',
  cs: 'běžná cena',
  ro: 'preț obișnuit, preț normal',
  tr: 'normal fiyat',
  ru: 'обычная цена',
  uk: 'звичайна ціна',
  id: 'harga normal',
  th: 'ราคาปกติ',
  ja: '通常価格',
  ko: '정상가',
});

/** Names a sale price. */
export const REDUCED = meaning({
  en: 'now, now only, now from, sale, sale price, special, special price, offer price',
  de: 'jetzt, jetzt nur, angebotspreis, aktionspreis, sonderpreis',
  fr: 'maintenant, prix soldé, prix promotionnel, prix spécial, prix réduit',
  es: 'ahora, oferta, precio especial',
  it: 'ora, prezzo scontato, prezzo speciale',
  pt: 'agora, por, por apenas, preço promocional',
  nl: 'nu, actieprijs, aanbiedingsprijs',
  sv: 'reapris',
  da: 'tilbudspris',
  no: 'nå',
  fi: 'nyt, alehinta',
  pl: 'teraz, cena promocyjna',
  cs: 'nyní, akční cena',
  hu: 'akciós ár',
  ro: 'acum, preț nou, preț redus',
  tr: 'indirimli fiyat*',
  ru: 'новая цена, со скидкой',
  uk: 'нова ціна',
  id: 'sekarang',
  vi: 'giá khuyến mãi',
  ja: 'セール価格, 特価',
  zh: '促销价, 特价',
  ko: '할인가',
  markup: 'reduced, discounted',
});

/** Names a sale price only together with a word for price: alone it is as likely an advert. */
export const PROMOTED = meaning({ markup: 'promo, promotion, new' });

/** Names the price in force, reduced or not. */
export const CURRENT = meaning({
  en: 'our price, your price, current price',
  de: 'verkaufspreis, aktueller preis, unser preis',
  fr: 'prix actuel, prix de vente',
  es: 'precio actual, precio de venta',
  it: 'prezzo attuale, prezzo di vendita',
  pt: 'preço atual, preço de venda',
  nl: 'huidige prijs, verkoopprijs',
  zh: '现价',
  ko: '판매가',
  markup: 'final, current, actual, selling',
});

/** Stands before a saving. */
export const SAVE = meaning({
  en: 'save, saves, saving, savings, save up to, save an extra, you save, earn',
  de: 'sparen, sparen sie, spare, sparst, ersparnis',
  fr: 'économisez, économie, économie de, remise de, réduction de',
  es: 'ahorra, ahorras, ahorre, ahorro',
  it: 'risparmi*',
  pt: 'economize, economia, poupe',
  nl: 'bespaar*',
  sv: 'spara',
  da: 'spar',
  fi: 'säästä*',
  pl: 'oszczędzasz, taniej o',
  cs: 'ušetříte',
  hu: 'megtakarítás',
  ro: 'economisești',
  el: 'κέρδος',
  tr: 'kazanç*',
  ru: 'скидка, экономия, выгода, кешбэк',
  uk: 'знижка, економія, кешбек',
  ar: 'وفر, خصم',
  id: 'hemat',
  vi: 'tiết kiệm, giảm',
  th: 'ประหยัด, ลด',
  zh: '立减, 节省',
  ko: '적립금',
  markup: 'discount amount, cashback, bonus',
});

/** Stands after a saving. */
export const OFF = meaning({
  en: 'off, discount, rebate, coupon, voucher, cashback, cash back, saved, gift card',
  de: 'gespart, rabatt, gutschein, günstiger',
  fr: 'de remise, de réduction, offerts',
  es: 'de descuento, dto',
  it: 'di sconto',
  pt: 'de desconto',
  nl: 'korting',
  da: 'rabat',
  pl: 'taniej',
  tr: 'indirim, kupon*',
  ja: '引き, 割引, オフ, クーポン',
  zh: '优惠券',
  ko: '할인, 적립, 쿠폰',
});

export const FROM = meaning({
  en: 'from, at, for, only, of',
  de: 'ab, nur, für',
  fr: 'dès, de',
  es: 'desde',
  it: 'da',
  nl: 'vanaf',
  sv: 'från',
  da: 'fra',
  fi: 'alk, alkaen',
  pl: 'od',
  ru: 'от',
  uk: 'від',
});

/** After a price, it stands before that of another variant or of a larger order. */
export const LOWEST = meaning({
  en: 'as low as, starting at, starting from, new from',
  de: 'schon ab, bereits ab',
  fr: 'à partir de',
  es: 'tan bajo como',
  it: 'a partire da',
  pt: 'a partir de',
  nl: 'al vanaf',
  pl: 'już od',
});

/** Stands before what several cost, together or each. */
export const MULTIBUY = meaning({
  en: '# for, # or more',
  de: '# für',
  fr: '# pour',
  es: '# por',
  nl: '# voor',
  sv: '# för',
});

/** Stands before the sum that an order must reach. */
export const OVER = meaning({
  en: 'over, above, orders of, spend, minimum order',
  de: 'über, bestellwert, mindestbestellwert',
  es: 'superiores a, más de',
  it: 'oltre, sopra, superiori a',
  pt: 'acima de',
  nl: 'boven',
  fi: 'yli',
  pl: 'powyżej',
  cs: 'nad',
  ro: 'peste',
  ru: 'свыше',
  zh: '满',
});

/** Delivery, and other charges on top of a price. */
export const SHIPPING = meaning({
  en: 'shipping, delivery, postage, freight, deposit, fee',
  de: 'versand*, lieferung, bestellwert, pfand',
  fr: 'livraison, frais de port, d achat, éco part*',
  es: 'envío, envíos, entrega',
  it: 'spedizione, consegna',
  pt: 'frete, portes',
  nl: 'verzend*, bezorg*, statiegeld',
  sv: 'frakt, leverans',
  da: 'fragt, levering',
  fi: 'toimitus*',
  pl: 'dostaw*, wysyłk*',
  cs: 'doprav*',
  hu: 'szállítás*',
  ro: 'livrare',
  el: 'μεταφορικά',
  tr: 'kargo',
  ru: 'доставк*',
  ar: 'شحن, الشحن, توصيل',
  he: 'משלוח',
  id: 'ongkir',
  vi: 'vận chuyển',
  th: 'ค่าส่ง',
  ja: '送料',
  zh: '运费, 運費, 包邮',
  ko: '배송, 배송비',
});

export const INSTALMENT = meaning({
  en: 'instalment*, installment*, payments, interest free, financing, finance, emi, klarna, afterpay, affirm, clearpay',
  de: 'raten, monatsrate*, finanzierung',
  fr: 'mensualité*, fois, sans frais',
  es: 'cuota, cuotas, plazos, sin interés, sin intereses, msi',
  it: 'rate da, rata',
  pt: 'parcela*, sem juros, prestações',
  nl: 'termijnen',
  sv: 'delbetal*',
  pl: 'raty, rat',
  cs: 'splátk*',
  tr: 'taksit*',
  ru: 'рассрочк*, кредит, частями',
  uk: 'розстрочк*, частинами',
  ar: 'قسط, أقساط',
  id: 'cicilan',
  vi: 'trả góp',
  ja: '分割, 月々',
  zh: '分期',
  ko: '할부',
  markup: 'monthly, leasing',
});

export const PER = meaning({
  en: 'per, a, for',
  de: 'pro, je, im, für',
  fr: 'par, le, au, pour',
  es: 'por, el, al, para',
  ru: 'за, в',
});

export const PERIOD = meaning({
  en: 'mo, mth, month, monthly, wk, week, weekly, fortnight',
  de: 'monat, monatlich, mtl',
  fr: 'mois',
  es: 'mes',
  it: 'mese',
  nl: 'maand, mnd',
  sv: 'mån, månad',
  da: 'md, mdr',
  fi: 'kk',
  pl: 'mies*',
  cs: 'měs*',
  tr: 'ay',
  ru: 'мес, месяц',
  uk: 'міс*',
  id: 'bulan, bln',
  vi: 'tháng',
  ja: '月',
  ko: '월',
});

/** What a price for comparison is counted in. */
export const MEASURE = meaning({
  en: 'kg, kilo*, g, gr, gram*, l, lt, ltr, lit*, ml, cl, oz, fl oz, ounce, lb, lbs, pound, m, metre, meter, ft, sq, count, ct, ea, unit, piece, pc, sheet*, wash, serving',
  de: 'stück, stk',
  fr: 'unité',
  es: 'unidad, ud',
  ru: 'кг, г, л, мл, м, шт',
});

export const UNIT_PRICE = meaning({
  en: 'unit price, price per',
  de: 'grundpreis, stückpreis',
  fr: 'prix unitaire, prix au',
  es: 'precio unitario, precio por',
  it: 'prezzo unitario',
  nl: 'eenheidsprijs',
  sv: 'jämförpris, jfr pris',
  pl: 'cena jednostkowa',
  ja: '単価',
  markup: 'per unit, price unit, ppu, cup price, comparison price',
});

/** A price that is not an ordinary buyer's for a new item. */
export const OTHER_OFFER = meaning({
  en:
    'used, pre owned, refurbished, open box, more buying choices, other sellers, options from, member, members, membership, club, ' +
    'clubcard, loyalty, vip, subscribe, subscription, auto ship, with code, with card, with coupon, trade in, wholesale',
  de: 'gebraucht*, mitglied*, abo, sparabo, mit code, varianten ab',
  fr: 'occasion, reconditionné*, adhérent*, membre*, abonnement, avec le code',
  es: 'usado*, reacondicionado*, socio, socios, con tarjeta, suscripción',
  it: 'usato, usati, ricondizionat*, soci',
  pt: 'assinante*, assinatura',
  nl: 'tweedehands, ledenprijs',
  sv: 'begagna*, medlem*',
  fi: 'käytetty, jäsen*',
  pl: 'używan*, z kodem',
  cs: 'použité, s kódem',
  tr: 'ikinci el, üyelere, sepette',
  ru: 'б у, по карте, с картой, оптом',
  id: 'bekas',
  ja: '中古, 会員',
  zh: '二手, 会员',
  ko: '중고, 회원',
});

/** Beside a price with tax, this one is not what a buyer pays. */
export const BEFORE_TAX = meaning({
  en: 'ex vat, exc vat, excl vat, excluding vat, ex tax, excl tax, excluding tax, ex gst, excl gst, without tax',
  de: 'netto, exkl mwst, zzgl mwst, ohne mwst',
  fr: 'ht, hors taxe*',
  es: 'sin iva, sin impuestos, sin impuestos nacionales',
  it: 'iva esclusa, iva escl, senza iva, imponibile',
  pt: 'sem iva, s iva',
  nl: 'excl btw, ex btw',
  sv: 'exkl moms, ex moms',
  da: 'ekskl moms, uden moms',
  no: 'eks mva, ekskl mva',
  fi: 'veroton',
  pl: 'bez vat, bez podatku',
  cs: 'bez dph',
  hu: 'nettó ár',
  ro: 'fără tva',
  el: 'χωρίς φπα',
  tr: 'kdv hariç, vergiler hariç',
  ru: 'без ндс, без налога',
  uk: 'без пдв',
  ar: 'بدون ضريبة',
  ja: '税抜, 税別, 本体価格',
});

export const WITH_TAX = meaning({
  en: 'inc vat, incl vat, including vat, inc tax, incl tax, including tax, inc gst, incl gst',
  de: 'brutto, inkl mwst',
  fr: 'ttc',
  es: 'con iva, iva incluido',
  it: 'iva inclusa',
  nl: 'incl btw',
  sv: 'inkl moms',
  cs: 's dph',
  ru: 'с ндс',
  ja: '税込',
});

/** After a plus, it is still to be added. */
export const TAX = meaning({ en: 'vat, gst, tax', de: 'mwst', fr: 'tva', es: 'iva', nl: 'btw', hu: 'áfa', tr: 'kdv' });

/** The whole of a price that is zero. */
export const FREE = meaning({
  en: 'free, free of charge',
  de: 'kostenlos*, gratis',
  fr: 'gratuit, gratuite',
  es: 'gratuito',
  pl: 'za darmo',
  cs: 'zdarma',
  hu: 'ingyenes',
  tr: 'ücretsiz',
  ru: 'бесплатно',
  ja: '無料',
  zh: '免费',
  ko: '무료',
});

/** Joins the two ends of a range. */
export const UP_TO = meaning({
  en: 'to, and',
  de: 'bis',
  fr: 'à, et',
  it: 'al',
  pt: 'até',
  nl: 'tot',
  sv: 'till, til',
  pl: 'do',
  ru: 'до',
});
