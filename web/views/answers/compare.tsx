import { Download, Scale } from 'lucide-preact';
import type { VNode } from 'preact';
import type { ProductPage } from '../../../jobs/operations/answer-contract.js';
import type { Product } from '../../../src/answers/offer.js';
import { apiUrl } from '../../api/client.js';
import { usePaged } from '../../api/use-resource.js';
import { Button } from '../../components/button.js';
import { SearchBox, Segments, Select } from '../../components/inputs.js';
import { Card } from '../../components/layout.js';
import { Notice, Empty, Loaded } from '../../components/states.js';
import { Table, type Column } from '../../components/table.js';
import { Value } from '../../components/value.js';
import { href, useQuery } from '../../route.js';
import { OfferPrice, ratesAdvice } from './offer.js';
import { ProductView } from './product.js';
import { Suggestions } from './suggestions.js';
import { TopicChoice } from './topic-choice.js';

function productColumns(topic: string, sites: string[]): Column<Product>[] {
  const title = ({ title, offers: [{ site, key }] }: Product): VNode => (
    <a href={href('compare', topic, site, key)}>
      <Value of={title} />
    </a>
  );
  const ofSite = (site: string): Column<Product> => ({
    head: site,
    class: 'figure',
    cell({ offers }) {
      const own = offers.filter((offer) => offer.site === site);
      return own.length > 0 ? own.map((offer) => <OfferPrice offer={offer} />) : <Value of={undefined} />;
    },
  });
  return [{ head: 'Product', class: 'wide product', cell: title }, ...sites.map(ofSite)];
}

function Products({ topic }: { topic: string }): VNode {
  const [{ search = '', site = '' }, changeQuery] = useQuery();
  const products = usePaged<ProductPage>(['topics', topic, 'compare'], { search, site });
  const { sites = [], items: shown = [] } = products.data ?? {};
  const missingRates = shown.flatMap((product) => product.missingRates ?? []);
  const offeredBy = sites.map((name): [string, string] => [name, `Offered by ${name}`]);
  const tools = (
    <>
      <div class="row choices">
        <SearchBox label="Search products" value={search} onSearch={(search) => changeQuery({ search })} />
        <Select
          label="Site"
          options={[['', 'Offered by any site'], ...offeredBy]}
          value={site}
          onChoose={(site) => changeQuery({ site })}
        />
      </div>
      <Button
        icon={Download}
        href={apiUrl(['topics', topic, 'compare', 'export'], { search, site, spreadsheet: navigator.language })}
      >
        CSV
      </Button>
    </>
  );
  if (products.error?.code === 'no-price')
    return (
      <Empty icon={Scale} title="Nothing to compare">
        {products.error.message}
      </Empty>
    );
  return (
    <>
      {missingRates.length > 0 && <Notice tone="warn">{ratesAdvice(missingRates)}</Notice>}
      <Card tools={tools}>
        <Loaded from={products}>
          {({ items }) =>
            items.length > 0 ? (
              <Table label="Products" columns={productColumns(topic, sites)} rows={items} paging={products.paging} />
            ) : (
              <Empty
                icon={Scale}
                title={search || site ? 'No product matches' : 'No product is known at two sites yet'}
              >
                Offers are one product when their barcodes agree, or their brands and manufacturer's numbers do, or when
                you confirm a <a href={`${href('compare', topic)}?show=links`}>suggested link</a>.
              </Empty>
            )
          }
        </Loaded>
      </Card>
    </>
  );
}

export function Compare({ name, route: [site, key] }: { name?: string; route: string[] }): VNode {
  const [{ show = 'products' }, changeQuery] = useQuery();
  if (name && site && key) return <ProductView key={`${site}:${key}`} topic={name} offer={{ site, key }} />;
  return (
    <TopicChoice
      section="compare"
      title="Compare"
      about="Who is cheapest, for each product that two sites or more offer."
      name={name}
    >
      {({ name: topic }) => (
        <>
          <div class="row">
            <Segments
              label="Show"
              options={[
                ['products', 'Products'],
                ['links', 'Suggested links'],
              ]}
              value={show}
              onChoose={(show) => changeQuery({ show, page: '' })}
            />
          </div>
          {show === 'links' ? <Suggestions key={topic} topic={topic} /> : <Products key={topic} topic={topic} />}
        </>
      )}
    </TopicChoice>
  );
}
