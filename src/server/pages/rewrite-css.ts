import { string, tokenize, tokenTypes, url } from 'css-tree';

/** Gives the address under which the browser may ask for what a page refers to. */
export type Relink = (reference: string) => string;

const TAKES_ADDRESSES = /^(url|src|image|(-webkit-)?image-set)\($/i;

/** Passes every address in a style sheet or a style attribute through `relink`, and leaves the rest as it is. */
export function rewriteCss(css: string, relink: Relink): string {
  const parts: string[] = [];
  const openFunctions: string[] = [];
  let importing = false;
  tokenize(css, (type, start, end) => {
    const token = css.slice(start, end);
    const isAddress = importing || TAKES_ADDRESSES.test(openFunctions.at(-1) ?? '');
    if (type === tokenTypes.Url) parts.push(url.encode(relink(url.decode(token))));
    else if (type === tokenTypes.String && isAddress) parts.push(string.encode(relink(string.decode(token))));
    else parts.push(token);

    if (type === tokenTypes.Function || type === tokenTypes.LeftParenthesis) openFunctions.push(token);
    if (type === tokenTypes.RightParenthesis) openFunctions.pop();
    if (type !== tokenTypes.WhiteSpace && type !== tokenTypes.Comment) importing = token.toLowerCase() === '@import';
  });
  return parts.join('');
}
