import { defaultTreeAdapter, html, parse, serialize, type DefaultTreeAdapterTypes as Tree, type Token } from 'parse5';
import { InputError } from '../../engine/page/input-error.js';
import { DEFAULT_PAGE_LIMITS, type Page } from '../../engine/page/page.js';
import { numberAssets, resolveHttp, rewriteCss, type Relink } from './assets.js';

/** A page that is safe to show, and the style sheets, images and fonts that it refers to by number. */
export interface DefusedPage {
  html: string;
  assets: string[];
}

const names = (list: string): Set<string> => new Set(list.split(/\s+/));

const DROPPED = names(`script noscript template base meta iframe frame frameset noframes object embed noembed applet
  portal fencedframe audio video source track area animate animateMotion animateTransform set foreignObject math`);

/** These become a `div`: a form submits, and the other two would swallow the markup that follows them. */
const NEUTRALISED = names('form plaintext xmp');

/** Attributes that neither load nor run anything. `name` is left out: it would shadow properties of `document`. */
const KEPT = names(`class id title alt lang dir hidden open role itemprop datetime content media type value placeholder
  checked selected size cols rows start span colspan rowspan width height align valign bgcolor color face text link
  border cellpadding cellspacing hspace vspace nowrap clear noshade viewBox preserveAspectRatio d points x y x1 y1 x2 y2
  cx cy r rx ry fill fill-rule clip-rule stroke stroke-width stroke-linecap stroke-linejoin opacity transform offset
  stop-color`);

const FOCUSABLE = names('a button input select textarea summary');
const LAZY_SOURCES = ['data-src', 'data-original', 'data-lazy-src', 'data-lazy', 'src'];

const attribute = (element: Tree.Element, name: string): string | undefined =>
  element.attrs.find((each) => each.name === name)?.value;

const isStyleSheet = (element: Tree.Element): boolean => /^\s*stylesheet\s*$/i.test(attribute(element, 'rel') ?? '');

/** parse5 builds the tree that the browser would. It is quadratic in nesting, so it is stopped at the limit. */
function parseWithinLimit(source: string): Tree.Document {
  const { maxNesting } = DEFAULT_PAGE_LIMITS;
  let depth = 0;
  const onItemPush = (): void => {
    if (++depth > maxNesting) throw new InputError('page-too-deep', `The page nests more than ${maxNesting} deep.`);
  };
  const treeAdapter = { ...defaultTreeAdapter, onItemPush, onItemPop: (): void => void depth-- };
  return parse(source, { sourceCodeLocationInfo: true, treeAdapter });
}

function elementsOf(parent: Tree.ParentNode, found: Tree.Element[] = []): Tree.Element[] {
  for (const node of parent.childNodes) {
    if (!defaultTreeAdapter.isElementNode(node)) continue;
    found.push(node);
    elementsOf(node, found);
  }
  return found;
}

const firstOfSet = (element: Tree.Element): string | undefined =>
  (attribute(element, 'data-srcset') ?? attribute(element, 'srcset'))?.trim().split(/,?\s/)[0];

/** A spacer in `src` gives way to a set of sources, the image's own or its picture's. */
function imageSource(image: Tree.Element): string | undefined {
  const picture = image.parentNode?.nodeName === 'picture' ? elementsOf(image.parentNode) : [];
  const sources = [...LAZY_SOURCES.map((name) => attribute(image, name)), ...[image, ...picture].map(firstOfSet)];
  return sources.find((source) => source && !source.startsWith('data:')) ?? attribute(image, 'src');
}

function backgroundOf(element: Tree.Element): string | undefined {
  let first: string | undefined;
  rewriteCss(attribute(element, 'style') ?? '', (reference) => (first ??= reference));
  return first;
}

/** The attributes that point somewhere. `data-rewrap-url` keeps a link's address and `data-rewrap-image` an image's, for a click to pick. */
function addressAttributes(element: Tree.Element, base: string, relink: Relink): Record<string, string | undefined> {
  const href = attribute(element, 'href');
  switch (element.tagName) {
    case 'a':
      return href === undefined ? {} : { href: '#', draggable: 'false', 'data-rewrap-url': resolveHttp(href, base) };
    case 'img': {
      const source = imageSource(element);
      return source ? { src: relink(source), 'data-rewrap-image': resolveHttp(source, base) } : {};
    }
    case 'link':
      return { rel: 'stylesheet', href: relink(href ?? '') };
    case 'use':
      return { href: href?.startsWith('#') ? href : undefined };
    default: {
      const background = attribute(element, 'background');
      return { background: background && relink(background) };
    }
  }
}

function safeAttributes(element: Tree.Element, base: string, relink: Relink): Token.Attribute[] {
  const style = attribute(element, 'style');
  const background = style && backgroundOf(element);
  const own = {
    'data-rewrap-image': background && resolveHttp(background, base),
    ...addressAttributes(element, base, relink),
    style: style && rewriteCss(style, relink),
    tabindex: FOCUSABLE.has(element.tagName) ? '-1' : undefined,
    'data-rewrap-at': element.sourceCodeLocation?.startOffset.toString(),
  };
  return [
    ...element.attrs.filter(({ name }) => KEPT.has(name) || /^(aria-|data-(?!rewrap))[\w-]+$/.test(name)),
    ...Object.entries(own).flatMap(([name, value]) => (value === undefined ? [] : [{ name, value }])),
  ];
}

function isShown(node: Tree.ChildNode): boolean {
  if (!defaultTreeAdapter.isElementNode(node)) return defaultTreeAdapter.isTextNode(node);
  return node.tagName === 'link' ? isStyleSheet(node) : !DROPPED.has(node.tagName);
}

function clean(parent: Tree.ParentNode, base: string, relink: Relink): void {
  const shown = parent.childNodes.filter(isShown);
  for (const node of shown) {
    if (defaultTreeAdapter.isElementNode(node)) {
      node.attrs = safeAttributes(node, base, relink);
      if (NEUTRALISED.has(node.tagName)) node.tagName = 'div';
      clean(node, base, relink);
    } else if (parent.nodeName === 'style' && defaultTreeAdapter.isTextNode(node)) {
      node.value = rewriteCss(node.value, relink);
    }
  }
  parent.childNodes = shown;
}

/**
 * Takes out of a page all that runs, submits, navigates or loads from elsewhere. This is the first of three walls; the
 * frame's sandbox and the Content-Security-Policy each hold without it. Every element is marked with the offset of its
 * start tag in the original, which is how the engine says where a value stands.
 */
export function defuse(page: Page): DefusedPage {
  const document = parseWithinLimit(page.html);
  const declared = elementsOf(document).find((element) => element.tagName === 'base' && attribute(element, 'href'));
  const base = (declared && resolveHttp(attribute(declared, 'href') ?? '', page.url)) ?? page.url;
  const assets: string[] = [];
  clean(document, base, numberAssets(assets, base));
  const doctype = document.mode === html.DOCUMENT_MODE.QUIRKS ? '' : '<!doctype html>';
  return { html: doctype + serialize(document), assets };
}
