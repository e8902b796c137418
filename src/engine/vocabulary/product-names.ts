/** What people, schema.org and shops' programs call each part of a product. Where several occur, the first counts. */
const NAMES = {
  title: 'title name productName productTitle displayName itemName product',
  brand: 'brand brandName manufacturer vendor maker',
  sku: 'sku skuCode productSku articleNumber itemNumber productCode itemCode productID',
  gtin: 'gtin gtin13 gtin12 gtin14 gtin8 ean ean13 upc barcode isbn',
  mpn: 'mpn partNumber manufacturerPartNumber modelNumber',
  price:
    'salePrice specialPrice finalPrice currentPrice discountedPrice sellingPrice offerPrice priceNow price ' +
    'priceCents priceInCents lowPrice minPrice priceMin minVariantPrice cost',
  oldPrice:
    'oldPrice compareAtPrice compareAt wasPrice was priceWas priceOld originalPrice formerPrice previousPrice ' +
    'regularPrice listPrice strikePrice struckPrice priceBefore rrp msrp',
  availability:
    'availability availableForSale available isAvailable inStock isInStock stockStatus stock stockLevel ' +
    'stockQuantity inventoryQuantity inventory',
  url: 'url link productUrl productLink permalink href canonicalUrl onlineStoreUrl',
  image: 'image imageUrl featuredImage images img picture photo thumbnail thumbnailUrl',
};

export type ProductPart = keyof typeof NAMES;
export const PRODUCT_PARTS = Object.keys(NAMES) as ProductPart[];

/** `old_price`, `oldPrice` and `Old price` are one name. */
export const plainName = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');

export const PART_NAMES = Object.fromEntries(
  PRODUCT_PARTS.map((part) => [part, NAMES[part].split(' ').map(plainName)]),
) as Record<ProductPart, string[]>;
