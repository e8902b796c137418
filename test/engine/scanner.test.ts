import { parsePage } from '../../src/engine/page/parse.js';
import { pageTitle, visibleText } from '../../src/engine/page/text.js';

const parse = (html) => parsePage({ url: 'https://shop.example/', html });

test.each([
  ['a sign that opens no tag', '1 < 2 <3 <', '1 < 2 <3 <'],
  ['a comment', 'a<!-- <b>x</b> > -->b', 'ab'],
  ['the shortest comments', 'a<!-->b<!--->c<!-- x --!>d', 'abcd'],
  ['a comment without an end', 'a<!-- <p>b', 'a'],
  ['what browsers take for comments', '<!doctype html>a<?php x ?>b</ p>c</>d', 'abcd'],
  ['markup in a script', 'a<script>if (x<y) z = "</b><p>"</SCRIPT >b', 'ab'],
  ['a script without an end', 'a<script>b</scripts>c', 'a'],
  ['a closing sign in a value', `<a title="x > y" alt='">'>a</a>`, 'a'],
  ['a tag without an end', 'a<b class="x>y', 'a'],
  ['a line break written as an end tag', 'a</br>b', 'a b'],
  ['a drawing', 'a<svg><title>x</title><svg/><style></svg>b', 'ab'],
])('the text around %s', (_, html, text) => expect(visibleText(parse(html))).toBe(text));

test('a title holds no markup', () => expect(pageTitle(parse('<title>a <b> c</title>'))).toBe('a <b> c'));

test('attributes are read in any case, quoting and spacing', () => {
  const tree = parse(`<A HREF=/a/b?c=1&amp;d/ Title = 'x "y"' hidden class="p"id="q" / lang=>`);
  const read = tree.attributeNames(1).map((name) => [name, tree.attribute(1, name)]);
  expect(Object.fromEntries(read)).toEqual({
    href: '/a/b?c=1&d/',
    title: 'x "y"',
    hidden: '',
    class: 'p',
    id: 'q',
    lang: '',
  });
});
