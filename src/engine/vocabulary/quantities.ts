import { meaning } from './meaning.js';

/** `#` is how many of a thing are sold together. */
export const PACK = meaning({
  en: '# pack, # packs, # pk, # pc, # pcs, # piece, # pieces, # count, # ct, # units, # pairs, pack of #, set of #, box of #, case of #, bundle of #, multipack #',
  de: '# er pack, # er set, # stück, # stk, # st, # teilig*',
  fr: 'lot de #, pack de #, boîte de #, # pièces, # unités',
  es: 'paquete de #, juego de #, caja de #, # unidades, # uds, # piezas',
  it: 'confezione da #, set da #, set di #, # pezzi, # pz',
  pt: 'pacote de #, kit com #, # peças',
  nl: 'set van #, # stuks',
  pl: '# szt, # sztuk*, # pak',
  cs: '# ks',
  da: '# pak',
  fi: '# kpl',
  tr: '# adet',
  ru: '# шт',
  ja: '#個, #本, #枚',
  zh: '#件, #包',
  ko: '#개',
});

/** A pack whose size is given in words. */
export const SEVERAL = meaning({
  en: 'twin pack, twinpack, double pack, two pack, triple pack, three pack, four pack, six pack, multipack, multi pack',
  de: 'doppelpack, dreierpack, sechserpack, mehrfachpack',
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

const UNITS_BY_BASE: Record<string, Record<string, number>> = {
  ml: { ml: 1, cl: 10, dl: 100, 'l ltr litre litres liter liters': 1000 },
  g: { mg: 0.001, 'g gr gram grams gramm': 1, 'kg kilo': 1000 },
  oz: { 'oz ounce ounces': 1, 'lb lbs': 16 },
  mm: { mm: 1, cm: 10, 'm metre metres meter meters': 1000 },
  inch: { 'inch inches zoll pouces "': 1, 'ft feet': 12 },
  gb: { mb: 0.001, 'gb go': 1, tb: 1000 },
  mah: { mah: 1, ah: 1000 },
  w: { 'w watt watts': 1, kw: 1000 },
  v: { 'v volt volts': 1 },
};

/** Each unit of measure, with what it is in the smallest usual unit of its kind. */
export const UNITS: ReadonlyMap<string, { base: string; factor: number }> = new Map(
  Object.entries(UNITS_BY_BASE).flatMap(([base, units]) =>
    Object.entries(units).flatMap(([names, factor]) => names.split(' ').map((name) => [name, { base, factor }])),
  ),
);
