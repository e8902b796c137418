import { best, tallyOf } from '../page/statistics.js';
import type { Tree } from '../page/tree.js';
import { isCurrencyCode } from './currency.js';
import type { ValueFormat } from './locale.js';
import { declaredProducts } from './stated-products.js';

/** As in `"currencyCode":"CAD"`, `data-currency="CAD"` and `currency = {"active":"CAD"`. */
const CURRENCY_SETTING = /[Cc]urrency\w{0,12}(?:\W{1,8}(?:quot|active|code|content|value)){0,4}\W{1,8}([A-Z]{3})\b/g;
/** Countries' domains that are sold to all the world. */
const BORROWED_DOMAINS = /^(?:co|io|ai|me|tv|cc|fm|ly|to|eu|ws)$/;

const commonest = (codes: string[]): string | undefined => best(tallyOf(codes), ([, count]) => count)?.[0];

function regionOf({ page: { url, html } }: Tree): string | undefined {
  const domain = /\.([a-z]{2})$/.exec(URL.parse(url)?.hostname ?? '')?.[1];
  if (domain && !BORROWED_DOMAINS.test(domain)) return domain === 'uk' ? 'GB' : domain.toUpperCase();
  const [, language, region] = /<html[^>]{0,500}?\slang=["']?([a-z]{2})(?:[-_]([a-z]{2}))?\b/i.exec(html) ?? [];
  return region?.toUpperCase() ?? (language && new Intl.Locale(language).maximize().region);
}

function findFormat(tree: Tree): ValueFormat {
  const set = (): string[] =>
    [...tree.page.html.matchAll(CURRENCY_SETTING)].map(([, code]) => code).filter(isCurrencyCode);
  const currency = commonest(declaredProducts(tree).flatMap((product) => product.currency ?? [])) ?? commonest(set());
  const region = regionOf(tree);
  return { ...(currency && { currency }), ...(region && { region }) };
}

/** Whose `$` or `kr` a page means, going by its structured data, its scripts' settings, its domain and its language. */
export const formatOfPage = (tree: Tree): ValueFormat => tree.memo(findFormat);
