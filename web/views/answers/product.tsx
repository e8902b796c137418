import { Unlink } from 'lucide-preact';
import type { VNode } from 'preact';
import type { PriceHistory } from '../../../jobs/operations/answer-contract.js';
import type { Offer, Product } from '../../../src/answers/offer.js';
import type { OfferId } from '../../../src/answers/products.js';
import { apiUrl } from '../../api/client.js';
import { useResource } from '../../api/use-resource.js';
import { Action } from '../../components/action.js';
import { Card, Header } from '../../components/layout.js';
import { Notice, Loaded } from '../../components/states.js';
import { Table, type Column } from '../../components/table.js';
import { Time, Value } from '../../components/value.js';
import { go, href } from '../../route.js';
import { answerLink, OfferPrice, ratesAdvice } from './offer.js';
import { PricesChart, type Line } from './prices-chart.js';

type Shown = Product & { history: PriceHistory[] };

/** Amounts in different currencies do not belong on one axis, so those without a rate get a chart each. */
function linesByCurrency({ history, offers }: Shown): Map<string | undefined, Line[]> {
  const charts = new Map<string | undefined, Line[]>();
  history.forEach(({ site, prices }, at) => {
    const last = prices.findLast(({ price }) => price)?.price;
    if (!last) return;
    const { currency } = last;
    const steps = prices.map(({ at, price }) => ({
      at,
      amount: price && price.currency === currency ? price.amount : null,
    }));
    charts.set(currency, [...(charts.get(currency) ?? []), { name: site, steps, until: offers[at].seenAt }]);
  });
  return charts;
}

/** The view stays with the offers that remain. */
async function leaveProduct(topic: string, offer: Offer, offers: Offer[]): Promise<void> {
  const other = offers.find((each) => each !== offer)!;
  await answerLink(topic, [offer, other], false);
  go('compare', topic, other.site, other.key);
}

function columnsFor(topic: string, offers: Offer[]): Column<Offer>[] {
  const takeOut = (offer: Offer): VNode => (
    <Action
      kind="quiet"
      icon={Unlink}
      run={() => leaveProduct(topic, offer, offers)}
      done="They are kept apart."
      ask={{
        title: `Take the offer of ${offer.site} out of this product?`,
        consequence: 'It will not be matched with these offers again, nor suggested for them.',
      }}
    >
      Not this product
    </Action>
  );
  return [
    {
      head: 'Site',
      class: 'started',
      cell: ({ site, key }) => <a href={href('sites', site, 'records', key)}>{site}</a>,
    },
    { head: 'Its title', class: 'wide', cell: ({ title }) => <Value of={title} /> },
    { head: 'Price', class: 'figure', cell: (offer) => <OfferPrice offer={offer} /> },
    { head: 'Last seen', class: 'moment optional', cell: ({ seenAt }) => <Time at={seenAt} /> },
    ...(offers.length > 1 ? [{ head: 'Match', cell: takeOut }] : []),
  ];
}

export function ProductView({ topic, offer }: { topic: string; offer: OfferId }): VNode {
  const product = useResource<Shown>(apiUrl(['topics', topic, 'offers', offer.site, offer.key]));
  return (
    <>
      <Header title={product.data?.title ?? 'Product'} trail={[['Compare', href('compare', topic)]]} />
      <Loaded from={product}>
        {(shown) => (
          <>
            {shown.missingRates && <Notice tone="warn">{ratesAdvice(shown.missingRates)}</Notice>}
            {[...linesByCurrency(shown)].map(([currency, lines]) => (
              <Card padded>
                <PricesChart lines={lines} currency={currency} />
              </Card>
            ))}
            <Card title="Offers">
              <Table
                label="Offers"
                columns={columnsFor(topic, shown.offers)}
                rows={shown.offers}
                keyOf={({ site, key }) => `${site}:${key}`}
              />
            </Card>
          </>
        )}
      </Loaded>
    </>
  );
}
