import { load } from 'cheerio';
import { defuse } from '../../src/server/pages/defuse.js';
import { hostileMarkup } from '../web/hostile.js';

const defused = (html: string) => defuse({ url: 'https://shop.example/list/', html });

test('nothing that runs, submits, navigates or names an address is left for the browser', () => {
  const $ = load(defused(hostileMarkup('https://trap.example')).html);
  expect($('script, iframe, object, embed, form, meta, base, video, set').length).toBe(0);
  const attributes = $('*')
    .toArray()
    .flatMap((element: any) => Object.entries<string>(element.attribs))
    .filter(([name]) => !name.startsWith('data-'));
  expect(attributes.length).toBeGreaterThan(5);
  expect(
    attributes.filter(([name, value]) => /^on|^name$/.test(name) || /trap\.example|javascript:/.test(value)),
  ).toEqual([]);
  expect($('style').text()).not.toContain('trap.example');
});

test('styles and images are numbered, resolved against the base, and taken from the lazy attribute', () => {
  const { html, assets } =
    defused(`<base href="/static/"><link rel="stylesheet" href="a.css"><link rel="prefetch" href="b">
    <style>@import "c.css"; p { background: url( 'd.png' ); content: "e.png" } i { background: image-set("f.png" 1x) }</style>
    <img src="spacer.gif" data-src="g.jpg"><img src="g.jpg"><p style="background:url(data:image/gif;base64,AA)">`);
  expect(assets).toEqual(
    ['a.css', 'c.css', 'd.png', 'f.png', 'g.jpg'].map((name) => `https://shop.example/static/${name}`),
  );
  expect(html.match(/ src="4"/g)).toHaveLength(2);
  expect(html).toContain('content: "e.png"');
  expect(html).toContain('data:image/gif');
});

test('an element is marked with its place in the original, which the page cannot forge', () => {
  const html = '<!doctype html><table><tr><td>é<b data-rewrap-at="0">Mug</b></table>';
  expect(load(defused(html).html)('b').attr('data-rewrap-at')).toBe(String(html.indexOf('<b')));
});

test('an old page stays in quirks mode', () => {
  expect(defused('<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 3.2//EN"><p>').html).toMatch(/^<html/);
  expect(defused('<!doctype html><p>').html).toMatch(/^<!doctype html>/);
});

test('a page past the nesting limit is refused', () => {
  expect(() => defused('<div>'.repeat(200_000))).toThrow('nests more than 1000 deep');
});
