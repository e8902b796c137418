import { learn } from '../../src/index.js';
import { explain } from '../../src/engine/wrapper/explain.js';
import { learnShop, pageOf } from './catalog.js';

const listPage = (lines) => pageOf(`<ul>${lines.map((line) => `<li>${line}</li>`).join('')}</ul>`);

test('each field is explained with its place, its rules and how its text is cut', () => {
  const page = listPage(['12 Tin Whistle, only $4.50', '7 Oak Ladder, only $61.00', '305 Wool Cap, only $9.25']);
  const examples = [
    { title: 'Tin Whistle', price: '$4.50' },
    { title: 'Oak Ladder', price: '$61.00' },
  ];
  const text = explain(
    learn({ fields: { title: { type: 'text' }, price: { type: 'price' } }, pages: [{ ...page, examples }] }),
  );
  expect(text).toMatch(/^Record structure\n +record\n +title\n +price\n/);
  expect(text).toContain('title: inside the record');
  expect(text).toContain('after a whole number, up to ","');
  expect(text).toContain('taking the first price');
  expect(text).not.toMatch(/<[A-Z_]+>|undefined/);
});

test('an override is named', () => {
  const text = explain(learnShop(undefined, { overrides: { url: { css: 'h3 a', attr: 'href' } } }));
  expect(text).toContain('url is set by hand, in place of any rule: the attribute href of h3 a.');
});
