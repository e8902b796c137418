import type { Page } from '../../engine/page/page.js';
import { parsePage } from '../../engine/page/parse.js';
import { visibleText } from '../../engine/page/text.js';
import { stateOfPage } from '../../engine/trust/check/inspect.js';
import { SIGN_OUT } from '../../engine/vocabulary/signing-in.js';
import { linkText, readLinks } from '../links.js';
import type { FetchSettings, Login } from '../settings.js';

/** What a page may show of someone being signed in. Which of them a site gives is learned on signing in. */
export type Sign = 'sign-out' | 'name' | 'no-sign-in-link' | 'no-password-box';

export interface Appearance {
  signs: Sign[];
  /** It asks for a login in place of its content. */
  isWall: boolean;
  text: string;
}

const WHOLE_DOCUMENT = /<(?:!doctype|html|body)\b/i;
const SHORTEST_NAME = 4;

export function isLoginAddress(login: Login, address: string, base?: string): boolean {
  const [wanted, url] = [new URL(login.url), URL.parse(address, base)];
  const pathOf = ({ host, pathname }: URL): string => host.replace(/^www\./, '') + pathname.replace(/\/$/, '');
  if (!url || pathOf(url) !== pathOf(wanted)) return false;
  // A parameter may name the page, as `route=account/login` does, or only the path to go to afterwards.
  return [...wanted.searchParams].every(
    ([name, value]) => url.searchParams.get(name) === value || value.startsWith('/'),
  );
}

/** Undefined for what has no frame to show signs in, such as JSON or a sitemap. `names` are those typed in the open. */
export function appearanceOf(
  page: Page,
  login: Login,
  names: string[],
  { limits }: FetchSettings,
): Appearance | undefined {
  if (!WHOLE_DOCUMENT.test(page.html.slice(0, 2000))) return undefined;
  const tree = parsePage(page, limits);
  const { links, base } = readLinks(tree);
  const text = visibleText(tree);
  const having = (tag: string, name: string): string[] =>
    tree.tag
      .slice(0, tree.markupSize)
      .flatMap((each, node) => (each.name === tag ? (tree.attribute(node, name) ?? []) : []));
  const shown: Record<Sign, boolean> = {
    'sign-out':
      links.some((link) => SIGN_OUT.names(link.href) || SIGN_OUT.is(linkText(tree, link))) ||
      having('form', 'action').some(SIGN_OUT.names),
    name: names.some((name) => name.length >= SHORTEST_NAME && text.includes(name)),
    'no-sign-in-link': !links.some(({ href }) => isLoginAddress(login, href, base)),
    'no-password-box': !having('input', 'type').some((type) => type.toLowerCase() === 'password'),
  };
  return {
    signs: (Object.keys(shown) as Sign[]).filter((sign) => shown[sign]),
    isWall: !shown['sign-out'] && stateOfPage(tree)?.reason.code === 'login-wall',
    text,
  };
}
