import { ArrowLeft, Check } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { AddressList } from '../../../src/config/addresses.js';
import type { Look } from '../../../src/server/schemas/pages.js';
import { post } from '../../api/client.js';
import { useSubmit } from '../../api/use-post.js';
import { Badge, Working } from '../../components/badge.js';
import { Button } from '../../components/button.js';
import { Reasons } from '../../components/findings.js';
import { TextInput } from '../../components/inputs.js';
import { Card, Header } from '../../components/layout.js';
import { Notice } from '../../components/states.js';
import { ScheduleSettings, type SiteSettings } from '../../components/site-form.js';
import { Table, type Column } from '../../components/table.js';
import { toast } from '../../components/toasts.js';
import { formatValue, hostOf, isPrice, plural } from '../../format.js';
import { go } from '../../route.js';
import { NAME_RULE, nameFromAddress, usualSettings } from './naming.js';

export type Pasted = AddressList & { settings: SiteSettings };

/** The addresses of one host. The first stands for them all. */
interface Shop {
  host: string;
  urls: string[];
  name: string;
  look?: Look;
  error?: string;
  wanted?: boolean;
  added?: boolean;
}

const LOOKS_AT_ONCE = 3;
const SHOWN_SKIPPED = 5;
const isOfProducts = ({ look }: Shop): boolean => look?.kind === 'product';

/** A login is one shop's, whatever else was pasted with it. */
function settingsAt({ urls, settings: { login, ...others } }: Pasted, ...hosts: string[]): SiteSettings {
  const isOnlyShop = urls.every((url) => hostOf(url) === hosts[0]);
  return login && (isOnlyShop || hosts.every((host) => host === hostOf(login.url))) ? { ...others, login } : others;
}

function useShops(pasted: Pasted): [Shop[], (hosts: string[], changes: Partial<Shop>) => void] {
  const [shops, setShops] = useState(() =>
    [...Map.groupBy(pasted.urls, hostOf)].map(([host, own]): Shop => ({
      host,
      urls: own,
      name: nameFromAddress(own[0]),
    })),
  );
  const change = (hosts: string[], changes: Partial<Shop>): void =>
    setShops((before) => before.map((shop) => (hosts.includes(shop.host) ? { ...shop, ...changes } : shop)));

  useEffect(() => {
    const waiting = [...shops];
    async function lookAtEach(): Promise<void> {
      for (let shop = waiting.shift(); shop; shop = waiting.shift()) {
        const found = await post<Look>(['looks'], { url: shop.urls[0], settings: settingsAt(pasted, shop.host) }).then(
          (look) => ({ look, wanted: look.kind !== 'nothing' }),
          ({ message }: Error) => ({ error: message }),
        );
        change([shop.host], found);
      }
    }
    for (let lane = 0; lane < LOOKS_AT_ONCE; lane++) void lookAtEach();
    return () => void waiting.splice(0);
  }, []);
  return [shops, change];
}

function Found({ shop }: { shop: Shop }): VNode {
  const { look, error } = shop;
  if (!look && !error) return <Working on="looking" />;
  const records = look?.page.records ?? [];
  const values = Object.values(records[0]?.data ?? {});
  const first = [values[0], values.find(isPrice)]
    .map((value) => formatValue(value))
    .filter(Boolean)
    .join(', ');
  const what = isOfProducts(shop) ? 'A product page' : `${plural(records.length, 'record')} on its first page`;
  return (
    <div class="titled">
      {look &&
        (records.length > 0 ? (
          <span class="two-lines">
            {what}: <bdi>{first}</bdi>
          </span>
        ) : (
          'No records were found. Add it by itself to click them.'
        ))}
      <div class="muted">
        <Reasons reasons={(look?.remarks ?? []).map((message) => ({ message }))} />
      </div>
      {error && (
        <span class="bad" role="alert">
          {error}
        </span>
      )}
    </div>
  );
}

/** Each shop with a list becomes a site. The product pages of all shops become one. */
function sitesOf(shops: Shop[], nameOfProducts: string): { hosts: string[]; site: object }[] {
  const ofProducts = shops.filter(isOfProducts);
  const lists = shops
    .filter((shop) => !isOfProducts(shop))
    .map(({ host, name, urls, look }) => {
      const start = [...(look!.settings.start ?? urls.slice(0, 1)), ...urls.slice(1)];
      return { hosts: [host], site: { ...look!.settings, name, start } };
    });
  if (ofProducts.length === 0) return lists;
  const render = ofProducts.some(({ look }) => look!.settings.render) || undefined;
  const site = { name: nameOfProducts, urls: ofProducts.flatMap(({ urls }) => urls), render };
  return [...lists, { hosts: ofProducts.map(({ host }) => host), site }];
}

export function ManySites({ pasted, onLeave }: { pasted: Pasted; onLeave(): void }): VNode {
  const [shops, change] = useShops(pasted);
  const [nameOfProducts, setNameOfProducts] = useState('product-pages');
  const [schedule, setSchedule] = useState(usualSettings);
  const { busy, submit } = useSubmit();
  const sites = sitesOf(
    shops.filter(({ wanted, added }) => wanted && !added),
    nameOfProducts,
  );

  async function addAll(): Promise<void> {
    let refused = 0;
    for (const { hosts, site } of sites) {
      const error = await post(['sites'], { ...settingsAt(pasted, ...hosts), ...site, ...schedule }).then(
        () => undefined,
        ({ message }: Error) => message,
      );
      change(hosts, { added: !error, error });
      if (error) refused++;
    }
    if (refused > 0) return toast(`${plural(refused, 'site')} could not be added. The list says why.`, 'bad');
    toast(`${plural(sites.length, 'site')} added. The first runs start now.`);
    go();
  }

  const columns: Column<Shop>[] = [
    {
      head: 'Add',
      cell: ({ host, look, wanted = false, added }) =>
        added ? (
          <Badge word="added" />
        ) : (
          <input
            type="checkbox"
            aria-label={`Add ${host}`}
            disabled={!look}
            checked={wanted}
            onChange={() => change([host], { wanted: !wanted })}
          />
        ),
    },
    {
      head: 'Shop',
      class: 'started',
      cell: ({ host, urls }) => (
        <div class="titled">
          <strong>{host}</strong>
          {urls.length > 1 && <span class="muted">{plural(urls.length, 'page')}</span>}
        </div>
      ),
    },
    { head: 'Found', class: 'wide', cell: (shop) => <Found shop={shop} /> },
    {
      head: 'Name',
      class: 'name',
      cell: (shop) =>
        isOfProducts(shop) ? (
          <span class="muted">{nameOfProducts}</span>
        ) : (
          <input
            {...NAME_RULE}
            aria-label={`Name for ${shop.host}`}
            disabled={shop.added}
            value={shop.name}
            onInput={(event) => change([shop.host], { name: event.currentTarget.value })}
          />
        ),
    },
  ];
  const { skipped } = pasted;
  return (
    <form
      class="stack"
      onSubmit={(event) => {
        event.preventDefault();
        void submit(addAll);
      }}
    >
      <Header
        title="Add sites"
        about="Where Rewrap is unsure of a shop's products, it publishes nothing and asks under Review."
      >
        <Button icon={ArrowLeft} onClick={onLeave}>
          Start over
        </Button>
        <Button
          kind="primary"
          icon={Check}
          submit
          busy={busy}
          disabled={sites.length === 0 || shops.some(({ look, error }) => !look && !error)}
        >
          Add {plural(sites.length, 'site')}
        </Button>
      </Header>
      {skipped.length > 0 && (
        <Notice tone="warn" title={`Skipped for having no address: ${plural(skipped.length, 'line')}`}>
          <Reasons
            reasons={skipped.slice(0, SHOWN_SKIPPED).map(({ line, text }) => ({ message: `Line ${line}: ${text}` }))}
          />
        </Notice>
      )}
      <Card>
        <Table label="Shops" columns={columns} rows={shops} keyOf={({ host }) => host} />
      </Card>
      <Card padded>
        <div class="pair">
          {shops.some(isOfProducts) && (
            <TextInput
              label="Name of the site with the product pages"
              {...NAME_RULE}
              value={nameOfProducts}
              onChange={setNameOfProducts}
            />
          )}
          <ScheduleSettings settings={schedule} onChange={(changes) => setSchedule({ ...schedule, ...changes })} />
        </div>
      </Card>
    </form>
  );
}
