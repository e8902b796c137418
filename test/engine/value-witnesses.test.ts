import { readFileSync } from 'node:fs';
import { check, discover, extract, learn, observe, repair } from '../../src/index.js';
import { answerDoubt } from '../../src/engine/profile/wrapper.js';
import { readWrapper } from '../../src/engine/profile/read-wrapper.js';
import { withoutShapes } from '../../src/engine/profile/profile.js';
import { pastVouchesFor } from '../../src/engine/trust/witnesses/testimony.js';
import {
  doubtsOf,
  exampleOf,
  FIELDS,
  goodsOf,
  isOdd,
  listOf,
  pageOf,
  pricesOf,
  SHOPS,
  statusOf,
  tagOf,
  teach,
  withOddCards,
} from './witness-shops.js';

const WORDS = {
  estonian: {
    monthly: 'kuus',
    threshold: 'Tasuta tarne alates',
    used: 'Kasutatud alates',
    member: 'Kliendikaardiga',
    badge: 'Uudis',
  },
  polish: {
    monthly: '/ mies.',
    threshold: 'Darmowa dostawa od',
    used: 'Używane od',
    member: 'Dla klubowiczów',
    badge: 'Nowość',
  },
  japanese: { monthly: '/月', threshold: '送料無料まであと', used: '中古品', member: '友の会', badge: '新着' },
};

describe.each(Object.keys(SHOPS))('in a shop in %s', (name) => {
  const [shop, words] = [SHOPS[name], WORDS[name]];
  const wrapper = teach(shop);
  const items = goodsOf(shop);
  const tag = (amount, more) => tagOf(shop, amount, more);
  const truth = (change) => items.map((item) => (isOdd(item) ? change(item.price) : item.price));
  const [same, none, cut] = [(price) => price, () => undefined, (price) => price - 30];

  test.each([
    ['an instalment before the price', ({ price }) => `${tag(10)} ${words.monthly} ${tag(price)}`, same],
    ['an instalment in its place', () => `${tag(10)}<small>${words.monthly}</small>`, none],
    [
      'an instalment in its text',
      ({ price }) => shop.tag(`${shop.money(10)} ${words.monthly}, ${shop.money(price)}`),
      same,
    ],
    ['an instalment above its words', () => `${tag(10)}<div>${words.monthly}</div>`, none],
    ['another amount in a new class', ({ price }) => tag(price - 70, 'klubi'), none],
    ['a used offer after its link', ({ price }) => `<i><a href="/u">${words.used}</a></i> ${tag(price - 70)}`, none],
    ['a threshold in its place', () => shop.tag(`${words.threshold} ${shop.money(99)}`), none],
    ['a used offer in its place', ({ price }) => `<i>${words.used}</i> ${tag(price - 70)}`, none],
    ['a used offer under a line of its own', ({ price }) => `${words.used}<br>${tag(price - 70)}`, none],
    [
      "a member's price in a sale's class",
      ({ price }) => `${tag(price)} <i>${words.member}</i> ${tag(price - 30, 'sale')}`,
      same,
    ],
    ["a member's price before it", ({ price }) => `${words.member} ${tag(price - 30)} ${tag(price)}`, same],
    ['an unmarked sale after the last price', ({ price }) => `${tag(price)} ${tag(price - 30, 'q2')}`, cut],
    ['an unmarked sale in the same markup', ({ price }) => `${tag(price)} ${tag(price - 30)}`, cut],
    ['an unmarked sale after a raised price', ({ price }) => `${tag(price + 40, 'q1')} ${tag(price - 30, 'q2')}`, cut],
    ['a lone price that its class calls the original one', ({ price }) => tag(price, 'original-price'), same],
    ['a price in another element', ({ price }) => `<u>${shop.money(price - 30)}</u>`, cut],
    ['another currency', ({ price }) => shop.tag(`${price - 30} CHF`), none],
  ])('%s gives no false price, and nothing is left out in silence', (_, box, change) => {
    const page = withOddCards(shop, box);
    const records = extract(wrapper, page);
    expect(statusOf(wrapper, page)).toBe('healthy');
    records.forEach(({ data, problems }, index) => {
      if (data.price || !isOdd(items[index])) expect(data.price?.amount).toBe(truth(change)[index]);
      else expect(problems).toMatchObject([{ field: 'price' }]);
    });
    expect(new Set(doubtsOf(wrapper, page).map(({ shape }) => shape)).size).toBeLessThanOrEqual(1);
  });

  test.each([
    ['a price that halves', ({ price }) => tag(Math.round(price / 2)), (price) => Math.round(price / 2)],
    ['a price that trebles', ({ price }) => tag(price * 3), (price) => price * 3],
    ['a struck price first', ({ price }) => `<del>${tag(price)}</del> ${tag(price - 30, 'q2')} <i>-9%</i>`, cut],
    ['a struck price last', ({ price }) => `${tag(price - 30)} <s>${shop.money(price)}</s>`, cut],
    ['an unchanged price in a new colour', ({ price }) => tag(price, 'red'), same],
    ['a cut that its class calls a sale', ({ price }) => tag(price - 30, 'sale'), cut],
    [
      'a new element beside the struck price',
      ({ price }) => `<del>${tag(price)}</del> <ins>${shop.money(price - 30)}</ins>`,
      cut,
    ],
    ['a higher price in other markup', ({ price }) => `${tag(price - 30)} <u>${shop.money(price)}</u>`, cut],
    ['a range', ({ price }) => `${tag(price)} – ${tag(price + 20)}`, same],
    ['a badge beside an unchanged price', ({ price }) => `${tag(price)} <i>${words.badge}</i>`, same],
  ])('%s is published', (_, box, change) => {
    expect(pricesOf(wrapper, withOddCards(shop, box))).toEqual(truth(change));
  });

  test.each([
    ['an instalment alone', () => `${tag(10)} <small>per month</small>`],
    ['a period between two amounts', ({ price }) => `${tag(10)} <small>monthly</small> ${tag(price, 'q2')}`],
  ])('a price that is read by its meaning does not vanish in silence behind %s', (_, box) => {
    const found = discover([listOf(shop, items)]).wrapper;
    const page = withOddCards(shop, box);
    expect(statusOf(found, page)).toBe('healthy');
    extract(found, page).forEach(({ data, problems }, index) => {
      if (data.price) expect(data.price.amount).toBe(items[index].price);
      else expect(problems).toMatchObject([{ code: 'doubtful-value', field: 'price' }]);
    });
  });

  test('a verdict quotes for each field only its own values in doubt', () => {
    const found = discover([listOf(shop, items)]).wrapper;
    const box = ({ id, price }) =>
      id === 4 ? `${tag(10)} <small>per month</small>` : `${tag(price, 'q1')} ${tag(price - 30)}`;
    const page = withOddCards(shop, box);
    const doubts = doubtsOf(found, page);
    expect(doubts.map(({ field }) => field)).toContain('price');
    for (const { field, samples = [] } of check(found, [page]).reasons)
      expect(doubts).toEqual(expect.arrayContaining(samples.map((text) => expect.objectContaining({ field, text }))));
  });

  test('a new range is published', () => {
    const range = goodsOf(shop, 20, 50);
    expect(pricesOf(wrapper, listOf(shop, range))).toEqual(range.map(({ price }) => price));
  });
});

const shop = SHOPS.estonian;
const wrapper = teach(shop);
const items = goodsOf(shop);
const unmarkedSale = ({ price }) => `${tagOf(shop, price)} ${tagOf(shop, price - 30, 'q2')}`;
const salePage = withOddCards(shop, unmarkedSale);

test('a doubt keeps its text, and shows the card and the candidates', () => {
  const { data, text, problems } = extract(wrapper, salePage)[4];
  expect(data).toEqual({ title: items[4].title });
  expect(text.price).toBe('332,00 €');
  expect(problems).toMatchObject([
    {
      code: 'doubtful-value',
      field: 'price',
      text: '332,00 €',
      card: expect.stringContaining(items[4].title),
      candidates: [{ value: { amount: 332 } }, { value: { amount: 302 } }],
    },
  ]);
  expect(check(wrapper, [salePage])).toMatchObject({
    status: 'healthy',
    reasons: [{ code: 'values-in-doubt', found: 3 }],
  });
});

test('a doubt never becomes usual, and stays out of the lexicon', () => {
  const raised = withOddCards(shop, ({ price }) => unmarkedSale({ price: price + 5 }));
  let observed = wrapper;
  for (let run = 0; run < 30; run++) observed = observe(observed, [raised]);
  expect(observed.profile.runs.length).toBeGreaterThan(10);
  expect(doubtsOf(observed, raised)).toHaveLength(3);
  expect(observed.lexicon.records).toContainEqual(exampleOf(shop, items[4]));
  expect(observed.lexicon.records).toHaveLength(items.length);
});

test('a sale on every card is held back too', () => {
  expect(pricesOf(wrapper, listOf(shop, items, unmarkedSale))).toEqual(items.map(() => undefined));
});

test('a repair does not publish what is in doubt', () => {
  const page = withOddCards(shop, ({ price }) => `<i>Kasutatud</i> ${tagOf(shop, price - 70)}`);
  expect(pricesOf(repair(wrapper, [page]).wrapper, page)).toEqual(
    items.map((item) => (isOdd(item) ? undefined : item.price)),
  );
});

test('an old price and a new one that trade places are in doubt', () => {
  const pair = (first, second) => `${tagOf(shop, first)} ${tagOf(shop, second)}`;
  const onSale = teach(
    shop,
    listOf(shop, items, ({ price }) => pair(price, price + 40)),
  );
  const traded = listOf(shop, items, (item) =>
    isOdd(item) ? pair(item.price + 40, item.price) : pair(item.price, item.price + 40),
  );
  pricesOf(onSale, traded).forEach((price, index) => expect([undefined, items[index].price]).toContain(price));
});

test.each([
  ['far from the price', (offer) => `<br><i>Tarne homme</i><br><i>Laos</i><br><i>Teised müüjad</i> <u>${offer}</u>`],
  ['in a link of its own', (offer) => `<a href="/pakkumised">Pakkumised ${offer}</a>`],
])('a lower amount %s raises no doubt', (_, more) => {
  const page = withOddCards(shop, ({ price }) => tagOf(shop, price) + more(shop.money(price - 30)));
  expect(pricesOf(wrapper, page)).toEqual(items.map(({ price }) => price));
});

describe('an answer', () => {
  const [doubt] = doubtsOf(wrapper, salePage);

  test('picks its candidate in every card of the shape, for good', () => {
    let answered = answerDoubt(wrapper, doubt, doubt.candidates[1].id);
    for (let run = 0; run < 3; run++) answered = observe(answered, [salePage]);
    const all = listOf(shop, items, unmarkedSale);
    expect(pricesOf(answered, all)).toEqual(items.map(({ price }) => price - 30));
    expect(statusOf(answered, all)).toBe('healthy');
  });

  test('can be that there is no price', () => {
    expect(extract(answerDoubt(wrapper, doubt, null), salePage)[4]).toMatchObject({
      text: { title: items[4].title },
      problems: [],
    });
  });

  test('says nothing of another shape', () => {
    const other = withOddCards(shop, () => `${tagOf(shop, 10)} kuus`);
    expect(doubtsOf(answerDoubt(wrapper, doubt, doubt.read), other)).toHaveLength(3);
  });
});

describe('the past', () => {
  const labelled = (change) => listOf(shop, items, (item) => `${tagOf(shop, change(item))} km-ga`);

  test('of most values vouches for their shape, and so for the few that changed', () => {
    const change = (item) => item.price + (isOdd(item) ? 9 : 0);
    expect(pricesOf(wrapper, labelled(change))).toEqual(items.map(change));
  });

  test('is learned from: the shape is then usual', () => {
    const dearer = labelled(({ price }) => price + 9);
    expect(doubtsOf(wrapper, dearer)).toHaveLength(items.length);
    expect(doubtsOf(observe(wrapper, [labelled(({ price }) => price)]), dearer)).toEqual([]);
  });

  test('can be given by a caller who knows more of it', () => {
    const doubts = doubtsOf(
      wrapper,
      listOf(shop, goodsOf(shop, 6, 50), ({ price }) => `${tagOf(shop, price)} km-ga`),
    );
    const lastOf = (doubt, change) => ({
      doubt,
      last: { amount: doubt.candidates[0].value.amount + change, currency: 'EUR' },
    });
    expect(pastVouchesFor(doubts.map((doubt) => lastOf(doubt, 0)))).toBe(true);
    expect(pastVouchesFor(doubts.map((doubt) => lastOf(doubt, 1)))).toBe(false);
    expect(pastVouchesFor(doubtsOf(wrapper, salePage).map((doubt) => lastOf(doubt, 0)))).toBe(false);
  });
});

describe('structured data', () => {
  const stating = (priceOf) => {
    const products = items.map((item) => ({ '@type': 'Product', name: item.title, offers: { price: priceOf(item) } }));
    return { meta: `<script type="application/ld+json">${JSON.stringify(products)}</script>` };
  };
  const agreeing = teach(
    shop,
    listOf(
      shop,
      items,
      undefined,
      stating(({ price }) => price),
    ),
  );
  const onSale = (item) => item.price - (isOdd(item) ? 30 : 0);

  test('settles a doubt where it has agreed so far', () => {
    expect(pricesOf(agreeing, withOddCards(shop, unmarkedSale, stating(onSale)))).toEqual(items.map(onSale));
  });

  test('settles none where it has not', () => {
    const net = teach(
      shop,
      listOf(
        shop,
        items,
        undefined,
        stating(({ price }) => price / 1.2),
      ),
    );
    expect(doubtsOf(net, withOddCards(shop, unmarkedSale, stating(onSale)))).toHaveLength(3);
  });

  test('does not speak for an old price', () => {
    expect(
      doubtsOf(
        agreeing,
        withOddCards(
          shop,
          unmarkedSale,
          stating(({ price }) => price),
        ),
      ),
    ).toHaveLength(3);
  });
});

test('a few misread prices on the taught page are not learned as usual', () => {
  const { polish } = SHOPS;
  const page = withOddCards(polish, ({ price }) => `${tagOf(polish, 10)} / mies. ${tagOf(polish, price)}`);
  expect(pricesOf(teach(polish, page), page)).toEqual(goodsOf(polish).map(({ price }) => price));
});

test('a lone price on the taught page stands, whatever it is called', () => {
  const page = withOddCards(shop, ({ price }) => `<i>RRP:</i> ${tagOf(shop, price)}`);
  expect(pricesOf(teach(shop, page), page)).toEqual(items.map(({ price }) => price));
});

test('an old price that goes with its sale is no break', () => {
  const struck = ({ price }) => `<s>${shop.money(price + 50)}</s> ${tagOf(shop, price)}`;
  const examples = items
    .slice(0, 3)
    .map((item) => ({ ...exampleOf(shop, item), oldPrice: shop.money(item.price + 50) }));
  const onSale = learn({
    fields: { ...FIELDS, oldPrice: { type: 'price' } },
    pages: [{ ...listOf(shop, items, struck), examples }],
  });
  const after = listOf(shop, items, ({ price }) => tagOf(shop, price + 50));
  expect(statusOf(onSale, after)).toBe('healthy');
  expect(pricesOf(onSale, after)).toEqual(items.map(({ price }) => price + 50));
});

describe('a price whose sign stands in an element of its own', () => {
  const split = (amount) => `<span class="h"><strong>${amount}</strong><small> kr.</small></span>`;
  const taught = learn({
    fields: FIELDS,
    pages: [
      {
        ...listOf(shop, items, ({ price }) => split(price)),
        examples: items.slice(0, 3).map(({ title, price }) => ({ title, price: `${price} kr.` })),
      },
    ],
  });

  test.each([
    ['a second one', ({ price }) => split(price) + split(price - 30)],
    ['words after the sign', () => `${split(10)} kuus`],
    ['a currency that the site never named', ({ price }) => split(price - 30).replace('kr.', '€')],
  ])('is in doubt with %s', (_, box) => {
    const page = listOf(shop, items, (item) => (isOdd(item) ? box(item) : split(item.price)));
    expect(pricesOf(taught, page)).toEqual(items.map((item) => (isOdd(item) ? undefined : item.price)));
  });
});

describe('stock', () => {
  const stockOf = ({ id }) => (id % 4 === 1 ? 'out' : 'in');
  const taught = (box, choices) =>
    learn({
      fields: { ...FIELDS, stock: { type: 'choice', values: ['in', 'out'] } },
      choices,
      pages: [
        {
          ...listOf(shop, items, box),
          examples: items.slice(0, 3).map((item) => ({ ...exampleOf(shop, item), stock: stockOf(item) })),
        },
      ],
    });
  const stocks = (taughtWrapper, box) => extract(taughtWrapper, listOf(shop, items, box)).map(({ data }) => data.stock);
  const marked = (mark) => (item) =>
    `${tagOf(shop, item.price)}<i class="olek ${stockOf(item) === 'out' ? mark : ''}"></i>`;
  const bySign = taught(marked('olek-sold'));

  test('whose sign has another name is in doubt, and not a restock', () => {
    expect(stocks(bySign, marked('otsas'))).toEqual(items.map((item) => (stockOf(item) === 'in' ? 'in' : undefined)));
  });

  test('whose sign is gone is a restock', () => {
    expect(stocks(bySign, marked(''))).toEqual(items.map(() => 'in'));
  });

  test('is not read from a part of new words', () => {
    const worded = (words) => (item) => `${tagOf(shop, item.price)} <i class="olek">${words(item)}</i>`;
    const usual = (item) => (stockOf(item) === 'in' ? 'in' : 'out');
    const later = stocks(
      taught(worded(usual)),
      worded((item) => (item.id === 5 ? 'in 3 weeks' : usual(item))),
    );
    expect(later).toEqual(items.map((item) => (item.id === 5 ? undefined : stockOf(item))));
  });
});

describe("on a product's own page", () => {
  const related = shop.list(
    goodsOf(shop, 4, 30)
      .map((item) => shop.card(item, tagOf(shop, item.price)))
      .join(''),
  );
  const own = (item, box = tagOf(shop, item.price)) =>
    pageOf(
      shop,
      `<div class="leht"><h1>${item.title}</h1><p class="rida">${box}</p><p>${'Tugev ja kerge. '.repeat(5)}</p></div>${related}`,
      { path: `/t/${item.id}` },
    );
  const ofPages = learn({
    fields: FIELDS,
    pages: items.slice(0, 3).map((item) => ({ ...own(item), examples: [exampleOf(shop, item)] })),
  });

  test('a price in its usual setting is published', () =>
    expect(pricesOf(ofPages, own({ ...items[1], price: 60 }))).toEqual([60]));

  test.each([
    ['an unmarked sale', unmarkedSale(items[1])],
    ['an instalment', `${tagOf(shop, 10)} kuus`],
    ['no price but those of other products', 'Otsas'],
  ])('%s gives none', (_, box) => expect(pricesOf(ofPages, own(items[1], box))).toEqual([undefined]));

  test('stock whose sign has another name is in doubt, and one whose sign is gone is a restock', () => {
    const marked = (item, mark) => own(item, `${tagOf(shop, item.price)}<i class="olek ${mark}"></i>`);
    const pages = items.slice(0, 6).map((item) => {
      const stock = item.id % 2 ? 'out' : 'in';
      return { ...marked(item, stock === 'out' ? 'sold-out' : ''), examples: [{ ...exampleOf(shop, item), stock }] };
    });
    const taught = learn({ fields: { ...FIELDS, stock: { type: 'choice', values: ['in', 'out'] } }, pages });
    const stockWith = (mark) => extract(taught, marked(items[1], mark))[0].data.stock;
    expect(['sold-out', 'otsas', ''].map(stockWith)).toEqual(['out', undefined, 'in']);
  });

  test('a new price on another host is in doubt', () => {
    const page = own({ ...items[1], price: 200 });
    expect(pricesOf(ofPages, { ...page, url: page.url.replace('pood', 'abroad') })).toEqual([undefined]);
  });
});

describe('a wrapper of format 1', () => {
  const old = { ...wrapper, format: 1, profile: withoutShapes(wrapper.profile) };

  test('doubts nothing until it has observed a healthy run', () => {
    expect(doubtsOf(old, salePage)).toEqual([]);
    const observed = observe(old, [listOf(shop, items)]);
    expect(observed.format).toBe(2);
    expect(doubtsOf(observed, salePage)).toHaveLength(3);
  });

  test('is migrated with all that it held', () => {
    for (const line of readFileSync(new URL('formats/1.jsonl', import.meta.url), 'utf8')
      .trim()
      .split('\n')) {
      const stored = JSON.parse(line).wrapper;
      expect(readWrapper(stored)).toEqual({ ...stored, format: 2 });
    }
  });
});
