import { meaning } from './meaning.js';

/* The words for what stands among a catalog's records and is none of them. */

/** The label that the law asks of a paid place in a list. */
export const ADVERT = meaning({
  en: 'sponsored, sponsored product, sponsored listing, sponsored ad, ad, advert, advertisement, promoted, paid placement',
  de: 'anzeige, gesponsert*, werbung',
  fr: 'sponsorisé*, produit sponsorisé, publicité, annonce sponsorisée',
  es: 'patrocinad*, publicidad, promocionado, anuncio',
  it: 'sponsorizzat*, pubblicità, annuncio',
  pt: 'publicidade',
  nl: 'gesponsord*, advertentie',
  sv: 'sponsrad, sponsrat, annons',
  da: 'sponsoreret, annonce, reklame',
  no: 'sponset, annonse',
  fi: 'sponsoroitu, mainos',
  pl: 'sponsorowan*, promowan*, reklama',
  cs: 'sponzorov*',
  hu: 'szponzorált, hirdetés',
  ro: 'sponsorizat, promovat',
  el: 'διαφήμιση, χορηγούμενο',
  tr: 'sponsorlu, reklam',
  ru: 'реклама, спонсировано',
  ar: 'إعلان, ممول, إعلان ممول',
  he: 'ממומן, מודעה',
  id: 'iklan, bersponsor',
  vi: 'tài trợ, được tài trợ, quảng cáo',
  th: 'โฆษณา',
  ja: 'スポンサー, 広告, pr',
  zh: '广告, 廣告, 赞助, 推广',
  ko: '광고, 스폰서',
  markup: 'sponsor, ads, adholder',
});

/** Heads a choice of products beside the list. */
export const SHOWCASE = meaning({
  en: 'recommended, recommendations, you may also, you might also, also bought, also viewed, recently viewed, related, trending, similar products, similar items, best sellers, bestsellers, top sellers, top rated, popular products, featured products',
  de: 'empfehlung*, empfohlen*, zuletzt angesehen, könnte* auch, kauften auch, ähnliche produkte, ähnliche artikel, topseller',
  fr: 'recommand*, vous aimerez, récemment consultés, vus récemment, produits similaires, meilleures ventes',
  es: 'recomendad*, también te puede, vistos recientemente, relacionados, más vendidos',
  pt: 'mais vendidos, também pode gostar',
  it: 'consigliati, potrebbe piacerti, potrebbero piacerti, visti di recente, correlati',
  nl: 'aanbevolen, laatst bekeken, recent bekeken',
  sv: 'rekommender*, senast visade',
  pl: 'polecane, ostatnio oglądane',
  tr: 'önerilen*, son gezilen*',
  ru: 'рекомендуем*, вы смотрели, похожие товары, хиты продаж, популярные товары',
  ja: 'おすすめ, 最近チェック',
  zh: '推荐, 猜你喜欢',
  ko: '추천, 최근 본',
  markup: 'carousel, swiper, slider, slick, recs, upsell, cross sell',
});
