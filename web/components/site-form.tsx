import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ApiSite } from '../../src/config/site-schema.js';
import { withScheme } from '../format.js';
import { Labelled, Select, TextInput } from './inputs.js';
import { HOURLY, ScheduleInput } from './schedule.js';

export type SiteSettings = Partial<ApiSite>;

export interface SettingsProps {
  settings: SiteSettings;
  /** A setting that is undefined goes back to its default. */
  onChange(changes: SiteSettings): void;
}

const LOADING = {
  plain: 'The records are in the page as it comes',
  script: 'The page needs JavaScript to show its records',
  scroll: 'More records come on scrolling down',
  button: 'More records come with a "load more" button',
};

export function ScheduleSettings({ settings, onChange }: SettingsProps): VNode {
  const { schedule = HOURLY, timezone = 'UTC' } = settings;
  const zones = [...new Set([timezone, 'UTC', ...Intl.supportedValuesOf('timeZone')])].sort();
  return (
    <>
      <ScheduleInput value={schedule} onChange={(schedule) => onChange({ schedule })} />
      <Labelled label="Time zone">
        <Select
          label="Time zone"
          options={zones.map((zone) => [zone, zone])}
          value={timezone}
          onChoose={(timezone) => onChange({ timezone })}
        />
      </Labelled>
    </>
  );
}

interface LinesProps {
  label: string;
  placeholder?: string;
  lines?: string[];
  onChange(lines: string[]): void;
}

/** What is typed stays as it is typed until the box is left. */
function Lines({ label, placeholder, lines = [], onChange }: LinesProps): VNode {
  const [typed, setTyped] = useState<string | undefined>(undefined);
  function type(text: string): void {
    setTyped(text);
    onChange(text.split(/\s+/).filter(Boolean));
  }
  return (
    <Labelled label={label}>
      <textarea
        placeholder={placeholder}
        value={typed ?? lines.join('\n')}
        onInput={(event) => type(event.currentTarget.value)}
        onBlur={() => setTyped(undefined)}
      />
    </Labelled>
  );
}

export function PageSettings({ settings: { start, urls, follow }, onChange }: SettingsProps): VNode {
  if (urls)
    return (
      <Lines
        label="Product pages, one a line"
        lines={urls}
        onChange={(lines) => onChange({ urls: lines.map(withScheme) })}
      />
    );
  return (
    <>
      <Lines
        label="List pages or categories, one a line"
        lines={start}
        onChange={(lines) => onChange({ start: lines.map(withScheme) })}
      />
      <Lines
        label="Also follow links to categories like"
        placeholder="/category/*"
        lines={follow?.include}
        onChange={(include) => onChange({ follow: include.length > 0 ? { ...follow, include } : undefined })}
      />
    </>
  );
}

function LoadingSettings({ settings: { render }, onChange }: SettingsProps): VNode {
  const { loadMore, scroll, ...others } = typeof render === 'object' ? render : {};
  const way = loadMore !== undefined ? 'button' : scroll ? 'scroll' : render ? 'script' : 'plain';
  const ways = {
    plain: false,
    script: others,
    scroll: { ...others, scroll: true },
    button: { ...others, loadMore: '' },
  };
  const options = Object.entries(LOADING) as [keyof typeof LOADING, string][];
  return (
    <>
      <Labelled label="JavaScript">
        <Select
          label="JavaScript"
          options={options}
          value={way}
          onChoose={(chosen) => onChange({ render: ways[chosen] })}
        />
      </Labelled>
      {way === 'button' && (
        <TextInput
          label="The button's CSS selector"
          placeholder="button.load-more"
          required
          value={loadMore}
          onChange={(loadMore) => onChange({ render: { ...others, loadMore } })}
        />
      )}
    </>
  );
}

function LoginSettings({ settings: { login }, onChange }: SettingsProps): VNode {
  const inputs = Object.entries(login?.form ?? {});
  const replace = (index: number, input: [string, string]): void =>
    onChange({ login: { url: login!.url, form: Object.fromEntries(inputs.with(index, input)) } });
  const toggle = (): void => onChange({ login: login ? undefined : { url: '', form: { email: '', password: '' } } });
  return (
    <>
      <label class="row unbroken">
        <input type="checkbox" checked={Boolean(login)} onChange={toggle} />
        The shop needs a login
      </label>
      {login && (
        <TextInput
          label="Address of the login page"
          required
          value={login.url}
          onChange={(url) => onChange({ login: { ...login, url } })}
        />
      )}
      {inputs.map(([name, value], index) => (
        <div class="pair">
          <TextInput
            label="Name of the form's input"
            required
            value={name}
            onChange={(text) => replace(index, [text, value])}
          />
          <TextInput
            label={`Type as ${name}`}
            type={index > 0 ? 'password' : 'text'}
            autoComplete="off"
            value={value}
            onChange={(text) => replace(index, [name, text])}
          />
        </div>
      ))}
    </>
  );
}

/** What it takes to see a page's records at all. */
export const AccessSettings = (props: SettingsProps): VNode => (
  <>
    <LoadingSettings {...props} />
    <LoginSettings {...props} />
  </>
);

/** The daemon never tells what a login types, and the browser does not keep it. */
export function missingOfLogin({ login }: SiteSettings): string | undefined {
  const [empty] = Object.entries(login?.form ?? {}).find(([, value]) => !value) ?? [];
  return empty && `Type the login's ${empty} again: it is not kept in the browser.`;
}

export function requireWholeLogin(settings: SiteSettings): void {
  const missing = missingOfLogin(settings);
  if (missing) throw new Error(missing);
}
