import type { VNode } from 'preact';
import type { Offer } from '../../../src/answers/offer.js';
import { post } from '../../api/client.js';
import { formatMoment, formatPrice } from '../../format.js';

export const answerLink = (topic: string, offers: Offer[], same: boolean): Promise<void> =>
  post(['topics', topic, 'links'], { offers: offers.map(({ site, key }) => ({ site, key })), same });

/** A price, with all that a person must know before relying on it. */
export function OfferPrice({ offer }: { offer: Offer }): VNode {
  const { price, converted, availability, lowest, stale, seenAt } = offer;
  return (
    <span class={`offer ${lowest ? 'lowest' : ''} ${availability === 'out' ? 'out' : ''}`}>
      <strong>{price ? formatPrice(price) : 'No price'}</strong>
      {converted && <small>= {formatPrice(converted)}</small>}
      {lowest && <small>Cheapest</small>}
      {availability === 'out' && <small>Out of stock</small>}
      {stale && (
        <small class="stale" title={`Last seen ${formatMoment(seenAt)}`}>
          Stale
        </small>
      )}
    </span>
  );
}

export function ratesAdvice(missing: string[]): string {
  const codes = [...new Set(missing)].filter(Boolean).sort();
  const advice = [
    codes.length > 0 && `give "rates" for ${codes.join(' and ')}`,
    missing.includes('') && 'give a "currency" to the site whose prices name none',
  ];
  return `No offer is marked as the cheapest where currencies differ. In the configuration, ${advice.filter(Boolean).join(', and ')}.`;
}
