import fc from 'fast-check';
import { parse } from 'parse5';
import { parsePage } from '../../src/engine/page/parse.js';

const treeOf = (html) => parsePage({ url: 'https://shop.example/', html });

/** Each word of a page after the elements around it that `counts`. */
function ourWords(html, counts) {
  const tree = treeOf(html);
  const walk = (node, path) => {
    if (tree.isText(node)) return (tree.rawText(node).match(/\S+/g) ?? []).map((word) => `${path} ${word}`);
    const { name } = tree.tag[node];
    const own = counts(name) ? `${path}/${name}#${tree.attribute(node, 'id')}` : path;
    return tree.children(node).flatMap((child) => (tree.parent[child] === node ? walk(child, own) : ['stray node']));
  };
  return walk(0, '');
}

function standardWords(html, counts) {
  const walk = ({ nodeName: name, value, attrs, childNodes = [] }, path) => {
    if (name === '#text') return (value.match(/\S+/g) ?? []).map((word) => `${path} ${word}`);
    if (name === 'svg' || name === 'script') return [];
    const own = counts(name) ? `${path}/${name}#${attrs.find((each) => each.name === 'id')?.value}` : path;
    return childNodes.flatMap((child) => walk(child, own));
  };
  return walk(parse(html), '');
}

const BLOCKS = ['div', 'p', 'ul', 'li', 'dl', 'dt', 'dd', 'h2', 'h3', 'section', 'button'];
const isBlock = (name) => [...BLOCKS, 'table', 'tr', 'td'].includes(name);
const numbered = (html, n = 0) => `<!doctype html>${html.replace(/@/g, () => `${n++}`)}`;
const agrees = (markup, counts) =>
  fc.assert(
    fc.property(
      markup.map((html) => numbered(html)),
      (html) => expect(ourWords(html, counts)).toEqual(standardWords(html, counts)),
    ),
    { seed: 11, numRuns: Number(process.env.PARSER_RUNS ?? 1500) },
  );
const several = (part, maxLength) => fc.array(part, { maxLength, size: 'max' }).map((parts) => parts.join(''));

test('tags in any order give the text and the nesting of blocks that the standard gives', () => {
  const tag = fc.constantFrom(...BLOCKS, 'a', 'span');
  const part = fc.oneof(
    tag.map((name) => `<${name} id=@>`),
    tag.map((name) => `</${name}>`),
    fc.constant(' w@ '),
    fc.constantFrom(
      '<br>',
      '<!-- <div> -->',
      '<script>"</div>"</script>',
      '<svg><title>icon</title><path/></svg>',
      '<svg><g><use href=#i><span>',
      '<span><svg><path></span>',
      '<table id=@><tr id=@><td id=@> w@ <div id=@><td id=@> w@ </div><tr id=@><td id=@> w@ </table>',
    ),
  );
  agrees(several(part, 30), isBlock);
});

test('links inside links hold the text that the standard gives them', () => {
  const { content } = fc.letrec((tie) => ({
    content: several(fc.oneof({ maxDepth: 4 }, fc.constant(' w@ '), tie('element'), tie('element')), 3),
    element: fc
      .tuple(fc.constantFrom('a', 'a', 'div', 'section', 'span'), tie('content'))
      .map(([name, inner]) => `<${name} id=@>${inner}</${name}>`),
  }));
  agrees(content, (name) => name === 'a' || isBlock(name));
});

test.each([
  ['<body><div><p>a</div></body></html>', false],
  ['<body><div><font>a</body>', false],
  ['<li>a<li>b', false],
  ['<body><div><p>a', true],
  ['<p>a</p><a href="/b', true],
  ['<p>a</p><script>b(', true],
  ['<html></html><div>a', true],
  ['{"items": [{"name": "a"}, {"na', true],
  ['{"items": []}', false],
])('whether %s is cut off', (html, cutOff) => expect(treeOf(html).cutOff).toBe(cutOff));
