import { meaning } from './meaning.js';

/* The words by which a shop says whether a product can be had. */

export const SOLD_OUT = meaning({
  en:
    'sold out, soldout, out of stock, not in stock, no stock, # in stock soon, unavailable, not available, no longer available, ' +
    'not currently available, discontinued, coming soon, back soon, back in stock soon',
  de: 'ausverkauft, vergriffen, nicht verfügbar, nicht lieferbar, nicht auf lager, nicht vorrätig, nicht mehr verfügbar, nicht mehr lieferbar, bald wieder da, bald wieder verfügbar',
  fr: 'épuisé*, rupture, hors stock, indisponible, non disponible, pas disponible, plus disponible, plus en stock, pas en stock, bientôt disponible, victime de son succès',
  es: 'agotad*, sin stock, sin existencias, fuera de stock, no disponible, no está disponible, no hay stock',
  it: 'esaurit*, non disponibile, non più disponibile, terminato',
  pt: 'esgotad*, indisponível, sem estoque, fora de estoque, sem stock, não disponível',
  nl: 'uitverkocht, niet op voorraad, niet leverbaar, niet beschikbaar, niet meer leverbaar, geen voorraad',
  sv: 'slutsåld, slut i lager, ej i lager, inte i lager, tillfälligt slut',
  da: 'udsolgt, ikke på lager',
  no: 'utsolgt, tomt på lager',
  fi: 'loppuunmyyty, loppu varastosta, ei varastossa, ei saatavilla, tilapäisesti loppu',
  pl: 'wyprzedan*, niedostępn*, brak w magazynie, brak na stanie, brak towaru',
  cs: 'vyprodáno, vypredané, není skladem, nie je skladom, nedostupn*',
  hu: 'elfogyott, nincs készleten, nincs raktáron, nem elérhető, nem rendelhető',
  ro: 'epuizat, indisponibil, nu este în stoc, lipsă stoc, lipsește în stoc',
  el: 'εξαντλήθηκε, εξαντλημένο, μη διαθέσιμο',
  tr: 'tükendi, stokta yok, stokta bulunmuyor',
  ru: 'нет в наличии, не в наличии, нет на складе, распродан*, закончился, отсутствует, недоступен, нет в продаже, снят с продажи, снят с производства',
  uk: 'немає в наявності, нема в наявності, розпродано, закінчився, відсутній',
  ar: 'غير متوفر, نفدت الكمية, نفذت الكمية, نفد من المخزون, غير متاح',
  he: 'אזל, חסר במלאי, לא במלאי',
  id: 'stok habis, habis terjual, tidak tersedia, stok kosong',
  vi: 'hết hàng, ngừng kinh doanh',
  th: 'สินค้าหมด',
  ja: '売り切れ, 売切, 在庫切れ, 在庫なし, 品切れ, 完売, 入荷待ち, 販売終了',
  zh: '售罄, 售完, 缺货, 缺貨, 无货, 無庫存, 補貨中, 已下架',
  ko: '품절, 재고 없음, 판매 종료',
  markup: 'oos, not available',
});

/** What a shop offers in place of buying. */
export const NOTIFY_ME = meaning({
  en: 'notify me, email me when, email when available, notify when available, join the waitlist, join waitlist, tell me when',
  de: 'benachrichtigen, benachrichtige mich',
  fr: 'prévenez moi, me prévenir, m’avertir, m’alerter',
  es: 'avísame, avisarme, notificarme',
  it: 'avvisami',
  pt: 'avise me, me avise',
  nl: 'houd mij op de hoogte, mail mij',
  sv: 'bevaka, meddela mig',
  pl: 'powiadom o dostępności, powiadom mnie',
  cs: 'hlídat dostupnost',
  ro: 'anunță mă',
  tr: 'gelince haber ver',
  ru: 'сообщить о поступлении, уведомить о поступлении, сообщить о наличии',
  uk: 'повідомити про наявність',
  ja: '再入荷お知らせ, 入荷通知',
  zh: '到货通知, 貨到通知',
  ko: '재입고 알림',
});

/** Ask `SOLD_OUT` first: "not in stock" holds one of these. */
export const IN_STOCK = meaning({
  en: 'in stock, instock, available now, ready to ship, low stock, only # left, # available',
  de: 'auf lager, lieferbar, vorrätig, sofort verfügbar, lagernd',
  fr: 'en stock, disponible',
  es: 'en existencia, hay existencias, # disponibles',
  it: 'disponibile, disponibilità immediata, in magazzino',
  pt: 'em estoque, em stock, disponível',
  nl: 'op voorraad, leverbaar',
  sv: 'i lager',
  da: 'på lager',
  fi: 'varastossa',
  pl: 'dostępny, w magazynie, na stanie',
  cs: 'skladem, skladom, na sklade',
  hu: 'raktáron, készleten',
  ro: 'în stoc, disponibil, stoc limitat',
  el: 'διαθέσιμο, σε απόθεμα',
  tr: 'stokta, stoktan',
  ru: 'в наличии, на складе',
  uk: 'в наявності',
  ar: 'متوفر',
  he: 'במלאי',
  id: 'tersedia',
  vi: 'còn hàng',
  th: 'มีสินค้า',
  ja: '在庫あり, 残り#点',
  zh: '有货, 现货, 現貨, 有庫存, 尚有庫存',
  ko: '재고 있음',
});

/** It can be bought now, and comes later. */
export const ON_ORDER = meaning({
  en: 'backorder*, back order*, preorder*, pre order*, made to order, special order, on order',
  de: 'vorbestell*, nachbestell*',
  fr: 'précommande*, sur commande',
  es: 'preventa, bajo pedido',
  it: 'preordin*',
  pt: 'pré venda, sob encomenda',
  ro: 'precomand*',
  ru: 'предзаказ, под заказ',
  ja: '予約, お取り寄せ',
  zh: '预售, 預購',
});

/** What the button that buys says. */
export const BUY = meaning({
  en:
    'add to cart, add to bag, add to basket, add to trolley, add to my cart, add to my bag, add to shopping, add to order, ' +
    'buy, order now, pre order, preorder, quick add, select options, choose options',
  de: 'in den warenkorb, in den einkaufswagen, zum warenkorb hinzufügen, kaufen, jetzt bestellen',
  fr: 'ajouter au panier, j’achète, acheter, commander',
  es: 'añadir al carrito, añadir a la cesta, agregar al carrito, agregar al carro, añadir al carro, agregar a la bolsa, comprar',
  it: 'aggiungi al carrello, acquista, compra',
  pt: 'adicionar ao carrinho, adicionar à sacola, adicionar ao cesto',
  nl: 'in winkelwagen, in winkelmand*, aan winkelwagen, in de winkelwagen, bestellen, kopen',
  sv: 'lägg i varukorg*, lägg i kundvagn*, lägg till i varukorg*, köp',
  da: 'læg i kurv*, tilføj til kurv, køb',
  no: 'legg i handlekurv*, kjøp',
  fi: 'lisää ostoskoriin, lisää koriin, osta',
  pl: 'do koszyka, kup',
  cs: 'do košíku, do košíka, koupit, kúpiť',
  hu: 'kosárba, megveszem',
  ro: 'în coș, cumpără',
  el: 'στο καλάθι, αγορά',
  tr: 'sepete ekle, satın al, hemen al',
  ru: 'в корзину, купить, заказать',
  uk: 'до кошика, в кошик, у кошик, купити',
  ar: 'أضف إلى السلة, أضف للسلة, إضافة إلى السلة, اشتر*',
  he: 'הוסף לסל, הוספה לסל',
  id: 'ke keranjang, beli',
  vi: 'vào giỏ, mua ngay, chọn mua, đặt mua',
  th: 'ใส่ตะกร้า, ลงตะกร้า, ซื้อเลย',
  ja: 'カートに入れる, カートに追加, かごに入れる, カゴに入れる, 購入',
  zh: '加入购物车, 加入購物車, 放入購物車, 购买, 購買',
  ko: '장바구니 담기, 구매',
  markup: 'to cart, to basket, to bag, add cart, cart add, add basket, basket add, atc',
});

/** A button that buys may say this and no more. */
export const ORDER = meaning({ en: 'order, add' });

/** A text about one way to get the product, or one of its variants, says nothing of the product. */
export const PARTIAL_STOCK = meaning({
  en: 'pickup, pick up, collection, in store, in stores, delivery, shipping, size, sizes, color, colour, combination, selection, if, when, once, reviews',
  de: 'filiale, abholung, größe, farbe, wenn, sobald',
  fr: 'magasin, retrait, taille, couleur, lorsque',
  es: 'tienda, recogida, talla, cuando',
  it: 'negozio, ritiro, taglia, quando',
  ru: 'самовывоз, размер, если, когда',
});

/** Names of the elements by which a buyer picks a variant. */
export const VARIANT_PICKER = meaning({ markup: 'swatch*, size, sizes, picker, dropdown' });
