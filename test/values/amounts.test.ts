import { extract, learn } from '../../src/index.js';
import { parsePage } from '../../src/engine/page/parse.js';
import { amountsIn } from '../../src/engine/values/amounts.js';
import { pricesIn } from '../../src/engine/values/price-in-force.js';
import { compileReading } from '../../src/engine/wrapper/reading.js';

const url = 'https://shop.example/';
const card = (html) =>
  parsePage({ url, html: `<article><h3><a href="/p">Club chair KV-RS200</a></h3>${html}</article>` });
const amounts = (html) => {
  const tree = card(html);
  return amountsIn(tree, tree.rangeOf(1)).map(
    ({ price, role }) => `${price.amount}${price.max ? `-${price.max}` : ''} ${role}`,
  );
};

test.each([
  ['<b><i>$</i>1,249<sup>90</sup></b>', ['1249.9 plain']],
  ['<b>1.249<sup>90</sup> €</b>', ['1249.9 plain']],
  ['<b><span>35</span><sup>€</sup><sup>90</sup></b>', ['35.9 plain']],
  ['<b><span class="sr-only">$8.50</span><span><i>$</i><i>8<i>.</i></i><i>50</i></span></b>', ['8.5 plain']],
  ['<b>35<sup>€90</sup></b>', ['35.9 plain']],
  ['<p class="price">Q1,299.00</p>', ['1299 plain']],
  ['<s>60<i>€</i></s><b>45<i>€</i></b>', ['60 former', '45 plain']],
  ['<s>$60</s><b>$45</b><span>12</span>', ['60 former', '45 plain']],
  ['<p>4.5</p><p class="price">1 290</p>', ['1290 plain']],
  ['<b>$20</b> to <b>$35</b>', ['20-35 plain']],
  ['<b>$20</b> - <s>$35</s>', ['20 plain', '35 former']],
  ['<p>$20 Was $30 Save $10</p>', ['20 plain', '30 former', '10 saving']],
  ['<p>$5 off</p><p>$40</p><p>-$5</p>', ['5 saving', '40 plain', '5 saving']],
  ['<p>2,49 € (4,98 € / kg)</p>', ['2.49 plain', '4.98 unit']],
  ['<p>R$ 900,00</p><p>ou 10x de <b>R$ 90,00</b></p>', ['900 plain', '90 instalment']],
  ['<p>$15/mo or $360</p>', ['15 instalment', '360 plain']],
  ['<p>49 €</p><p>Kostenloser Versand ab 29 €</p>', ['49 plain', '29 threshold']],
  ['<span>Free shipping</span><span>$20</span><button>Save</button>', ['20 plain']],
  ['<a href="/u">2 used from <b>$12</b></a>', ['12 other-offer']],
  ['<p>会員価格：900円</p><p>1,000円</p>', ['900 other-offer', '1000 plain']],
  ['<p class="price has-old-price">$20</p>', ['20 plain']],
  ['<p class="price"><s>3.199</s><b>2.500 Ft</b></p>', ['3199 former', '2500 plain']],
  ['<p><b><i>Was</i>:</b> <span>$30</span></p>', ['30 former']],
  ['<p data-testid="old-price">$30</p><compare-at-price>$40</compare-at-price>', ['30 former', '40 former']],
  ['<p>$4</p><p>Any 3 for $10</p>', ['4 plain', '10 other-offer']],
  ['<table><tr><td>10+</td><td>$4</td></tr></table>', ['4 plain']],
])('the amounts of %s', (html, expected) => expect(amounts(html)).toEqual(expected));

test.each([
  ['<del>$30</del><ins>$20</ins>', 20, 30, true],
  ['<p>De R$ 100,00 por R$ 80,00</p>', 80, 100, true],
  ['<b>12,900</b>원 <del>15,000</del>', 12900, 15000, true],
  ['<p>£10.00 ex VAT £12.00 inc VAT</p>', 12, undefined, true],
  ['<p>£12.00 <small>(£10.00 + VAT)</small></p>', 12, undefined, true],
  [
    '<p><span class="sr-only">Regular price</span><b>$30</b><span class="sr-only">Sale price</span><b>$20</b></p>',
    20,
    30,
    true,
  ],
  ['<b>$40</b><b>$30</b><i>-25%</i>', 30, 40, true],
  ['<b>$30</b><i>Save $10</i><b class="last-price">$40</b>', 30, 40, true],
  ['<p class="price">120.50 zorb</p>', 120.5, undefined, true],
  ['<b>$40</b><b>$30</b>', 30, 40, false],
  ['<p>$24.00<span>Ex Tax: $20.00</span></p>', 24, undefined, true],
  ['<p>1,000円<span>(税込1,100円)</span></p>', 1100, undefined, true],
  ['<p class="regular-price">$30</p><p>As low as: <b class="price">$24</b></p>', 30, undefined, true],
  ['<p>£10.00 ex VAT</p><p>£12.00</p>', 12, undefined, true],
  ['<p>$20</p><p hidden><s>$0.00</s> $99</p>', 20, undefined, true],
  ['<s>$30</s><p>See the price in your basket</p>', undefined, undefined, false],
])('the price in force of %s', (html, ...expected) => {
  const tree = card(html);
  const { price, oldPrice, understood } = pricesIn(tree, tree.rangeOf(1));
  expect([price?.price.amount, oldPrice?.price.amount, understood]).toEqual(expected);
});

test('a reading takes either price from a whole card', () => {
  const tree = card('<p><s>$30</s> $19<sup>99</sup></p><p>Delivery: $4</p>');
  const read = (amount) => compileReading({ source: 'text', amount }, { type: 'price' })(tree, 1);
  expect([read('price'), read('oldPrice')]).toEqual([['$19.99'], ['$30']]);
});

describe('a price box that changes after learning', () => {
  const names = ['Alder', 'Birch', 'Cedar', 'Damson', 'Elm', 'Fir', 'Gorse', 'Hazel'];
  const tag = (amount) => `<span class="cost">$${amount}.00</span>`;
  const page = (box) => ({
    url,
    html: names
      .map((name, n) => `<div class="tile"><h3>${name} stool</h3>${n === 5 ? box : tag(40 + n)}</div>`)
      .join(''),
  });
  const examples = [0, 1, 2].map((n) => ({ title: `${names[n]} stool`, price: `$${40 + n}.00` }));
  const wrapper = learn({
    fields: { title: { type: 'text' }, price: { type: 'price' } },
    pages: [{ ...page(tag(45)), examples }],
  });

  test.each([
    [`<s>${tag(45)}</s> <em>$30.00</em>`, { amount: 30 }],
    [`<b>$30.00</b> <del>${tag(45)}</del>`, { amount: 30 }],
    [`${tag(45)} <em class="sale">$30.00</em>`, { amount: 30 }],
    [`${tag(45)} <em class="price--promo">$30.00</em>`, { amount: 30 }],
    [`${tag(45)} <em class="sale">A gift with every $30.00</em>`, { amount: 45 }],
    [`${tag(45)} – ${tag(60)}`, { amount: 45, max: 60 }],
  ])('%s', (box, price) => {
    expect(extract(wrapper, page(box))[5].data.price).toEqual({ ...price, currency: 'USD' });
  });

  test('an amount that is only called a promotion leaves the price in doubt', () => {
    const { data, problems } = extract(wrapper, page(`${tag(45)} <em class="promo">$30.00</em>`))[5];
    expect([data.price, problems[0].code]).toEqual([undefined, 'doubtful-value']);
  });
});
