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

/** Addresses of one host that are of one kind. The first stands for them all. */
interface Row {
  host: string;
  urls: string[];
  look?: Look;
  error?: string;
  wanted?: boolean;
  added?: boolean;
}

const LOOKS_AT_ONCE = 3;
/** Of a host with more addresses, only one of each form is looked at. */
const MAX_LOOKED_AT_SINGLY = 10;
const SHOWN_SKIPPED = 5;
const isOfProducts = ({ look }: Row): boolean => look?.kind === 'product';
const keyOf = ({ urls }: Row): string => urls[0];

export const remarksOn = ({ watchedBy, remarks }: Look): string[] =>
  watchedBy ? [`The site ${watchedBy} watches this already.`, ...remarks] : remarks;

/** What the addresses of one template share: their first folder, their depth, their ending and their parameters. */
function formOf(address: string): string {
  const { pathname, searchParams } = new URL(address);
  const steps = pathname.split('/').filter(Boolean);
  return [steps.slice(0, -1)[0], steps.length, /\.[a-z]+$/.exec(pathname), ...searchParams.keys()].join(' ');
}

const rowsOf = (urls: string[]): Row[] =>
  [...Map.groupBy(urls, hostOf)].flatMap(([host, own]) => {
    const kinds = Map.groupBy(own, own.length > MAX_LOOKED_AT_SINGLY ? formOf : (url) => url);
    return [...kinds.values()].map((alike) => ({ host, urls: alike }));
  });

/** A login is one shop's, whatever else was pasted with it. */
function settingsAt({ urls, settings: { login, ...others } }: Pasted, ...hosts: string[]): SiteSettings {
  const isOnlyShop = urls.every((url) => hostOf(url) === hosts[0]);
  return login && (isOnlyShop || hosts.every((host) => host === hostOf(login.url))) ? { ...others, login } : others;
}

function useRows(pasted: Pasted): [Row[], (changed: Row[], changes: Partial<Row>) => void] {
  const [rows, setRows] = useState(() => rowsOf(pasted.urls));
  const change = (changed: Row[], changes: Partial<Row>): void =>
    setRows((before) => before.map((row) => (changed.map(keyOf).includes(keyOf(row)) ? { ...row, ...changes } : row)));

  useEffect(() => {
    const waiting = [...rows];
    async function lookAtEach(): Promise<void> {
      for (let row = waiting.shift(); row; row = waiting.shift()) {
        const standsAlone = row.urls.length === 1;
        const found = await post<Look>(['looks'], { url: row.urls[0], settings: settingsAt(pasted, row.host) }).then(
          (look) => ({ look, wanted: look.kind !== 'nothing' && !(standsAlone && look.watchedBy) }),
          ({ message }: Error) => ({ error: message }),
        );
        change([row], found);
      }
    }
    for (let lane = 0; lane < LOOKS_AT_ONCE; lane++) void lookAtEach();
    return () => void waiting.splice(0);
  }, []);
  return [rows, change];
}

function Found({ row }: { row: Row }): VNode {
  const { look, error } = row;
  if (!look && !error) return <Working on="looking" />;
  const records = look?.page.records ?? [];
  const values = Object.values(records[0]?.data ?? {});
  const first = [values[0], values.find(isPrice)]
    .map((value) => formatValue(value))
    .filter(Boolean)
    .join(', ');
  const what = isOfProducts(row) ? 'A product page' : `${plural(records.length, 'record')} on its first page`;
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
        <Reasons reasons={(look ? remarksOn(look) : []).map((message) => ({ message }))} />
      </div>
      {error && (
        <span class="bad" role="alert">
          {error}
        </span>
      )}
    </div>
  );
}

/** The lists of each shop become a site. The product pages of all shops become one. */
function sitesOf(rows: Row[], nameOf: (row: Row) => string, nameOfProducts: string): { rows: Row[]; site: object }[] {
  const ofProducts = rows.filter(isOfProducts);
  const byHost = Map.groupBy(
    rows.filter((row) => !isOfProducts(row)),
    ({ host }) => host,
  );
  const lists = [...byHost.values()].map((own) => {
    const start = own.flatMap(({ urls, look }) => [...(look!.settings.start ?? urls.slice(0, 1)), ...urls.slice(1)]);
    const needed: object = Object.assign({}, ...own.map(({ look }) => look!.settings));
    return { rows: own, site: { ...needed, name: nameOf(own[0]), start: [...new Set(start)] } };
  });
  if (ofProducts.length === 0) return lists;
  const render = ofProducts.some(({ look }) => look!.settings.render) || undefined;
  const site = { name: nameOfProducts, urls: ofProducts.flatMap(({ urls }) => urls), render };
  return [...lists, { rows: ofProducts, site }];
}

export function ManySites({ pasted, onLeave }: { pasted: Pasted; onLeave(): void }): VNode {
  const [rows, change] = useRows(pasted);
  const [names, setNames] = useState<Record<string, string>>({});
  const [nameOfProducts, setNameOfProducts] = useState('product-pages');
  const [schedule, setSchedule] = useState(usualSettings);
  const { busy, submit } = useSubmit();
  const nameOf = (row: Row): string => names[row.host] ?? nameFromAddress(row.urls[0]);
  const sites = sitesOf(
    rows.filter(({ wanted, added }) => wanted && !added),
    nameOf,
    nameOfProducts,
  );

  async function addAll(): Promise<void> {
    let refused = 0;
    for (const { rows: own, site } of sites) {
      const settings = settingsAt(pasted, ...own.map(({ host }) => host));
      const error = await post(['sites'], { ...settings, ...site, ...schedule }).then(
        () => undefined,
        ({ message }: Error) => message,
      );
      change(own, { added: !error, error });
      if (error) refused++;
    }
    if (refused > 0) return toast(`${plural(refused, 'site')} could not be added. The list says why.`, 'bad');
    toast(`${plural(sites.length, 'site')} added. The first runs start now.`);
    go();
  }

  const columns: Column<Row>[] = [
    {
      head: 'Add',
      cell: (row) =>
        row.added ? (
          <Badge word="added" />
        ) : (
          <input
            type="checkbox"
            aria-label={`Add ${row.urls[0]}`}
            disabled={!row.look}
            checked={row.wanted ?? false}
            onChange={() => change([row], { wanted: !row.wanted })}
          />
        ),
    },
    {
      head: 'Address',
      class: 'name',
      cell: ({ host, urls: [url, ...alike] }) => (
        <div class="titled">
          <strong>{host}</strong>
          <span class="muted two-lines">{url.slice(new URL(url).origin.length)}</span>
          {alike.length > 0 && <span class="muted">and {plural(alike.length, 'page')} like it</span>}
        </div>
      ),
    },
    { head: 'Found', class: 'wide', cell: (row) => <Found row={row} /> },
    {
      head: 'Site',
      class: 'name',
      cell: (row) =>
        !isOfProducts(row) && sites.some((site) => site.rows[0] === row) ? (
          <input
            {...NAME_RULE}
            aria-label={`Name for ${row.host}`}
            value={nameOf(row)}
            onInput={(event) => setNames({ ...names, [row.host]: event.currentTarget.value })}
          />
        ) : (
          row.wanted && <span class="muted">{isOfProducts(row) ? nameOfProducts : nameOf(row)}</span>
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
          disabled={sites.length === 0 || rows.some(({ look, error }) => !look && !error)}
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
        <Table label="Addresses" columns={columns} rows={rows} keyOf={keyOf} />
      </Card>
      <Card padded>
        <div class="pair">
          {rows.some(isOfProducts) && (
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
