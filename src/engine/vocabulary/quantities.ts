import { meaning } from './meaning.js';

/** `#` is how many of a thing are sold together. */
export const PACK = meaning({
  en:
    '# pack, # packs, # pk, # pc, # pcs, # piece, # pieces, # count, # ct, # units, # pairs, # cans, # bottles, # rolls, # bags, # boxes, ' +
    'pack of #, set of #, box of #, case of #, tray of #, bundle of #, multipack #',
  de: '# er, # stück, # stk, # st, # teilig*, # paar, # dosen, # flaschen, # rollen',
  fr: 'lot de #, pack de #, boîte de #, carton de #, # pièces, # unités, # bouteilles, # canettes',
  es: 'paquete de #, juego de #, caja de #, # unidades, # uds, # piezas, # botellas, # latas',
  it: 'confezione da #, set da #, set di #, # pezzi, # pz, # bottiglie, # lattine',
  pt: 'pacote de #, kit com #, # peças',
  nl: 'set van #, # stuks, # flessen',
  pl: '# szt, # sztuk*, # pak, zestaw #',
  cs: '# ks, # kus*',
  no: '# pakning, # pakke',
  fi: '# kpl',
  hu: '# db',
  ro: '# buc*',
  el: '# τεμ*',
  tr: '# adet',
  ru: '# шт*',
  ja: '#個, #本, #枚',
  zh: '#件, #包',
  ko: '#개',
});

/** A pack whose size is given in words. */
export const SEVERAL = meaning({
  en:
    'twin pack, twinpack, double pack, two pack, triple pack, three pack, four pack, six pack, multipack, multi pack, ' +
    'pack of, set of, bundle',
  de: 'doppelpack, duopack, zweierpack, dreierpack, viererpack, sechserpack, mehrfachpack, sparpack',
  fr: 'lot de',
  pl: 'dwupak, wielopak',
});

/** It bears the barcode of the new product, and is not that product. */
export const SECOND_HAND = meaning({
  en: 'refurbished, renewed, used, pre owned, second hand, open box, ex display, b stock',
  de: 'gebraucht, b ware, generalüberholt',
  fr: "reconditionné*, d'occasion",
  es: 'reacondicionad*, segunda mano',
  it: 'ricondizionat*, usato',
  nl: 'tweedehands',
  pl: 'używan*, odnowion*',
  ja: '中古',
});

/** Stands before the size of a garment or a shoe. */
export const SIZE = meaning({
  en: 'size, eu',
  de: 'größe, gr',
  fr: 'taille, pointure',
  es: 'talla',
  it: 'taglia',
  nl: 'maat',
});

/** After a model's number, these make another model. Makers do not translate them. */
export const EDITIONS: ReadonlySet<string> = new Set(
  'pro max plus mini ultra lite ti xl xt se fe ii iii iv'.split(' '),
);

const UNITS_BY_BASE: Record<string, Record<string, number>> = {
  ml: { 'ml мл': 1, cl: 10, dl: 100, 'l ltr litre litres liter liters litro litros litri л': 1000, floz: 29.57 },
  g: { mg: 0.001, 'g gr gram grams gramm г': 1, 'kg kilo кг': 1000, 'oz ounce ounces': 28.35, 'lb lbs': 453.6 },
  mm: {
    'mm мм': 1,
    'cm см': 10,
    'm metre metres meter meters м': 1000,
    'inch inches zoll pouces "': 25.4,
    'ft feet': 304.8,
  },
  gb: { mb: 0.001, 'gb go гб': 1, 'tb тб': 1000 },
  mah: { mah: 1, ah: 1000 },
  w: { 'w watt watts вт': 1, kw: 1000 },
  v: { 'v volt volts': 1 },
};

/** Each unit of measure, with what it is in the smallest usual metric unit of its kind. */
export const UNITS: ReadonlyMap<string, { base: string; factor: number }> = new Map(
  Object.entries(UNITS_BY_BASE).flatMap(([base, units]) =>
    Object.entries(units).flatMap(([names, factor]) => names.split(' ').map((name) => [name, { base, factor }])),
  ),
);
