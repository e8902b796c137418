import { discover, extract, learn } from '../../src/index.js';
import { makeProducts } from '../support/shop-products.js';
import { gridWith, ORIGIN, pageOf } from './catalog.js';

const SPACER = 'data:image/gif;base64,R0lGODlhAQABAAAAACw=';
const inSet = (image: string) => `<img src="${SPACER}" srcset="${image} 400w, ${image}?large 800w">`;

test.each<[string, (image: string, id: number) => string]>([
  ['a set of sources', inSet],
  ['a picture', (image) => `<picture><source srcset="${image}"><img src="${SPACER}"></picture>`],
  ['a background', (image) => `<div class="shot" style="background-image: url( '${image}' )"></div>`],
  ['`src` at the top of a list and a set below', (image, id) => (id < 5 ? `<img src="${image}">` : inSet(image))],
])("an image's address is learned and discovered in %s", (_, markup) => {
  const products = makeProducts(12);
  const grid = gridWith(() => ({}))(products);
  const page = pageOf(grid.replace(/<img src="(\/img\/(\d+)\.jpg)" alt="">/g, (_, image, id) => markup(image, +id)));
  const images = products.map(({ id }) => `${ORIGIN}/img/${id}.jpg`);
  const examples = [{ title: products[0].title, image: images[0] }];
  const learned = learn({
    fields: { title: { type: 'text' }, image: { type: 'url' } },
    pages: [{ ...page, examples }],
  });
  for (const wrapper of [learned, discover([page]).wrapper!]) {
    expect(extract(wrapper, page).map(({ data }) => data.image)).toEqual(images);
  }
});
