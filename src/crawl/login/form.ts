import { load } from 'cheerio/slim';
import type { Page } from '../../engine/page/page.js';
import { encodeForm } from '../../engine/page/query.js';
import type { PageRequest } from '../client.js';
import { formEncoding } from '../decode.js';
import { FetchError } from '../fetch-error.js';
import { resolveLink } from '../links.js';
import type { Login } from '../settings.js';

export interface FilledForm {
  request: PageRequest;
  /** The names of its password boxes. */
  passwords: string[];
}

const TYPED =
  'input[name]:not([type=hidden i], [type=submit i], [type=button i], [type=image i], [type=checkbox i], [type=radio i])';
const SUBMIT = ':is(button:not([type]), [type=submit i])';

interface Form {
  inputs: string[];
  typed: string[];
  passwords: string[];
  /** What a browser would send if nothing were typed. */
  values: [string, string][];
  action?: string;
  encoding?: string;
}

/** Those with a password box first, and the shorter first: a form to register asks for more than one to sign in. */
function formsOn(page: Page): Form[] {
  const $ = load(page.html);
  const base = resolveLink($('base[href]').attr('href') ?? '', page.url) ?? page.url;
  const forms = [...$('form')].map((element): Form => {
    const form = $(element);
    const namesOf = (selector: string): string[] => [...form.find(selector)].map(({ attribs }) => attribs.name);
    const { name, value = '', formaction } = form.find(SUBMIT).first().attr() ?? {};
    const values = [...form.serializeArray(), ...(name ? [{ name, value }] : [])];
    return {
      inputs: namesOf('[name]'),
      typed: namesOf(TYPED),
      passwords: namesOf('input[name][type=password i]'),
      values: values.map((input) => [input.name, input.value]),
      action: resolveLink(formaction || form.attr('action') || page.url, base),
      encoding: formEncoding(page, form.attr('accept-charset')),
    };
  });
  return forms.sort(
    (a, b) => Number(!a.passwords.length) - Number(!b.passwords.length) || a.typed.length - b.typed.length,
  );
}

const takes = (login: Login, { inputs }: Form): boolean =>
  Object.keys(login.form).every((name) => inputs.includes(name));

export const showsForm = (login: Login, page: Page): boolean => formsOn(page).some((form) => takes(login, form));

/** The request that a browser would make of the page's form, hidden inputs included. It is never put in an address. */
export function fillForm(login: Login, page: Page): FilledForm {
  const forms = formsOn(page);
  const form = forms.find((each) => takes(login, each));
  const refuse = (why: string): FetchError => new FetchError('no-login-form', `${page.url} ${why}`, page.url);
  if (!form?.action) {
    const names = (list: string[]): string => list.map((name) => `"${name}"`).join(', ');
    throw refuse(
      forms[0]?.passwords.length
        ? `has a form with the inputs ${names(forms[0].typed)}, but login.form names ${names(Object.keys(login.form))}.`
        : 'has no form to sign in with. If a script makes it, sign in with a browser and give its session under cookies.',
    );
  }
  if (login.url.startsWith('https:') && form.action.startsWith('http:')) {
    throw refuse('would send the password without encryption.');
  }
  const body = new URLSearchParams(form.values);
  for (const [name, value] of Object.entries(login.form)) body.set(name, value);
  // Frameworks check these two against forged requests.
  const from = { origin: new URL(page.url).origin, referer: page.url };
  const headers = { 'content-type': 'application/x-www-form-urlencoded', ...from };
  return {
    request: { url: form.action, method: 'POST', headers, body: encodeForm(body, form.encoding) },
    passwords: form.passwords,
  };
}
