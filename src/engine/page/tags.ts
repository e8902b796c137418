/** What the parser and the rules know of a tag name. */
export interface Tag {
  name: string;
  /** The tag's semantic class, one level above its name in the hierarchy. */
  group?: string;
  /** Its edges separate words. */
  block: boolean;
  empty: boolean;
  /** Open tags that this one ends, as `<li>` ends the `<li>` before it. */
  ends?: Set<string>;
  /** No end tag or implied end from inside reaches past it. */
  fence: boolean;
  /** Browsers imply it, so pages differ in having it. It makes no node. */
  transparent: boolean;
  /** Its content is not for reading. It makes no node. */
  unread: boolean;
  /** Up to a match of this, all is text. */
  rawTextEnd?: RegExp;
  endsParagraph: boolean;
  /** It cannot be part of a drawing, and so shows that an `<svg>` was left open. */
  endsDrawing: boolean;
}

const words = (list: string): Set<string> => new Set(list.split(' '));

const GROUPS: Record<string, Set<string>> = {
  HTML_HEADING: words('h1 h2 h3 h4 h5 h6'),
  HTML_FONT: words('b i u em strong font small big cite mark'),
  HTML_STRUCK: words('s del strike'),
  HTML_CELL: words('td th'),
  HTML_LIST: words('ul ol dl'),
  HTML_FRAME: words('nav header footer aside'),
};
const ENDS_PARAGRAPH = words(
  'address article aside blockquote center details dialog div dl dd dt fieldset figcaption figure footer form ' +
    'h1 h2 h3 h4 h5 h6 header hr li main menu nav ol p pre section summary table ul',
);
const OTHER_BLOCKS = words('br tr td th caption option select title body head legend button json js');
const EMPTY = words('area base br col embed frame hr img input link meta param source track wbr');
const FENCES = words('table td th caption template');
const TRANSPARENT = words('html head body tbody thead tfoot colgroup wbr');
const UNREAD = words('script style iframe noembed noframes textarea');
const NOT_DRAWN = words('b big code em embed i img meta nobr ruby s small span strike strong sub sup tt u var');
const ENDS: Record<string, Set<string>> = {
  li: words('li'),
  dd: words('dd dt'),
  dt: words('dd dt'),
  option: words('option'),
};

function describeTag(name: string): Tag {
  const block = ENDS_PARAGRAPH.has(name) || OTHER_BLOCKS.has(name);
  return {
    name,
    group: Object.keys(GROUPS).find((group) => GROUPS[group].has(name)),
    block,
    empty: EMPTY.has(name),
    ends: Object.hasOwn(ENDS, name) ? ENDS[name] : undefined,
    fence: FENCES.has(name),
    transparent: TRANSPARENT.has(name),
    unread: UNREAD.has(name),
    rawTextEnd:
      UNREAD.has(name) || name === 'title' || name === 'xmp' ? new RegExp(`</${name}[\\s/>]`, 'gi') : undefined,
    endsParagraph: ENDS_PARAGRAPH.has(name),
    endsDrawing: NOT_DRAWN.has(name) || (block && name !== 'title'),
  };
}

const MAX_REMEMBERED_TAGS = 2000;
const remembered = new Map<string, Tag>();

/** Pages can invent tag names without end, so only the first are remembered: compare tags by `name`. */
export function tagNamed(name: string): Tag {
  const known = remembered.get(name);
  if (known) return known;
  // A property key is a string of its own, where a slice would keep its page alive, and compares by identity.
  const [own] = Object.keys({ [name]: 0 });
  const tag = describeTag(own);
  if (remembered.size < MAX_REMEMBERED_TAGS) remembered.set(own, tag);
  return tag;
}

export const TEXT: Tag = tagNamed('#text');
export const ROOT: Tag = { ...tagNamed('#root'), fence: true };
/** A member of embedded JSON. Its key stands in for a class name. */
export const JSON_MEMBER: Tag = tagNamed('json');
/** A member of JSON that stands among a script's code. Rules that were learned from whole scripts do not match it. */
export const CODE_MEMBER: Tag = tagNamed('js');
