import { CookieJar } from 'tough-cookie';
import { InputError } from '../../engine/page/input-error.js';
import type { Page } from '../../engine/page/page.js';
import type { Client, Manners, PageRequest } from '../client.js';
import { decodePage } from '../decode.js';
import type { Resource } from '../exchange.js';
import { errorOfStatus, FetchError } from '../fetch-error.js';
import type { Login } from '../settings.js';
import { fillForm, showsForm } from './form.js';
import { maskSecrets } from './mask.js';
import { idOfLogin, type LoginMemory, type RememberedLogin } from './memory.js';
import { appearanceOf, isLoginAddress, type Appearance } from './signs.js';

interface Session extends Omit<RememberedLogin, 'cookies'> {
  jar: CookieJar;
  /** It was begun in this crawl and no page has been read with it, so it cannot have ended yet. */
  isUntried: boolean;
}

/** An answer, or none if the site sent us to a sign-in page that may not be crawled. */
interface Reply extends Partial<Appearance> {
  answer?: Resource;
}

/** Accounts are locked after a few wrong passwords, but a refusal may also be the site's own passing fault. */
const RETRY_REFUSED_MS = 24 * 3_600_000;
const MAX_RENEWALS_A_PAGE = 2;

/** A client that signs in when it has no session, or the site shows that the session has ended. */
export function signedIn(client: Client, login: Login, memory: LoginMemory, pacing?: Manners): Client {
  const { settings } = client;
  const id = idOfLogin(settings);
  const pageOf = (answer: Resource): Page => decodePage(answer, settings.charset);
  let current: Promise<Session> | undefined;
  let latest: Session | undefined;
  let hasRead = false;
  /** Statuses that a new session did not cure, and so are no sign of its end. */
  const usualRefusals = new Set<number>();

  const remember = ({ jar, isUntried: _, ...session }: Session): Promise<void> =>
    memory.set(id, { ...session, cookies: jar.serializeSync() });

  async function refuse({ signs, passwords }: Partial<Session>, what: string): Promise<never> {
    const refusal = `${new URL(login.url).host} refused the login: ${what}. Check login.form. It is not sent again for a day, unless you change it.`;
    await memory.set(id, { at: Date.now(), signs, passwords: passwords ?? [], refusal });
    latest = undefined;
    throw new FetchError('login-refused', refusal, login.url);
  }

  async function loginPage(jar: CookieJar): Promise<Page> {
    const answer = await client.request({ url: login.url }, pacing, jar);
    // Some sites show their form with a 401 or a 403.
    if (answer.status >= 404) throw errorOfStatus(answer.url, answer.status);
    return pageOf(answer);
  }

  function appearance(answer: Resource, passwords: string[]): Appearance | undefined {
    const names = Object.entries(login.form).flatMap(([name, value]) => (passwords.includes(name) ? [] : value));
    try {
      return appearanceOf(pageOf(answer), login, names, settings);
    } catch (error) {
      // A page past the limits is refused by whoever reads it.
      if (error instanceof InputError) return undefined;
      throw error;
    }
  }

  async function signIn(signs: Session['signs']): Promise<Session> {
    const jar = new CookieJar();
    const { request, passwords } = fillForm(login, await loginPage(jar));
    const answer = await client.request(request, pacing, jar);
    const session = { at: Date.now(), jar, passwords, signs, isUntried: true };
    const failure = errorOfStatus(answer.url, answer.status);
    if (failure.retryable) throw failure;
    const isIn = appearance(answer, passwords)?.signs.includes('sign-out');
    // After a redirect, the status is that of the page that it led to.
    if (answer.status >= 400 && answer.url === request.url)
      await refuse(session, `it answered with HTTP status ${answer.status}`);
    if (!isIn && showsForm(login, pageOf(answer))) await refuse(session, 'it showed its form again');
    const hidesForm = !isIn && !showsForm(login, await loginPage(jar));
    await remember({ ...session, hidesForm });
    return { ...session, hidesForm };
  }

  /** The stored session, unless that is the one that ended: another crawl may have signed in meanwhile. */
  async function begin(ended?: Session): Promise<Session> {
    const stored = await memory.get(id);
    if (stored?.refusal && Date.now() - stored.at < RETRY_REFUSED_MS) {
      throw new FetchError('login-refused', stored.refusal, login.url);
    }
    if (!stored?.cookies || stored.at === ended?.at) return (latest = await signIn(ended?.signs ?? stored?.signs));
    const { cookies, ...known } = stored;
    const session = { ...known, jar: CookieJar.deserializeSync(cookies), isUntried: false };
    const hasEnded = session.hidesForm && showsForm(login, await loginPage(session.jar));
    return (latest = hasEnded ? await signIn(session.signs) : session);
  }

  /** Requests that find the same session ended wait for one and the same sign-in. */
  async function sessionAfter(ended?: Session): Promise<Session> {
    const pending = current;
    const session = await pending;
    if (session && session !== ended) return session;
    if (current !== pending) return current!;
    current = begin(ended);
    current.catch((error: unknown) => error instanceof FetchError && error.retryable && (current = undefined));
    return current;
  }

  async function ask(
    request: PageRequest,
    manners: Manners | undefined,
    jar: CookieJar,
    passwords: string[],
  ): Promise<Reply> {
    const isSentToLogin = (url: string): boolean => isLoginAddress(login, url) && !isLoginAddress(login, request.url);
    try {
      const answer = await client.request(request, manners, jar);
      const reply = { answer, ...appearance(answer, passwords) };
      return { ...reply, isWall: reply.isWall || (isSentToLogin(answer.url) && showsForm(login, pageOf(answer))) };
    } catch (error) {
      if (error instanceof FetchError && error.code === 'robots-disallowed' && isSentToLogin(error.url))
        return { isWall: true };
      throw error;
    }
  }

  /** An error page may lack the site's frame, so there only an offer to sign in counts. */
  function lostSigns({ signs: known = [] }: Session, { answer, signs }: Reply): boolean {
    const counted = answer && answer.status >= 300 ? known.filter((sign) => sign.startsWith('no-')) : known;
    return signs !== undefined && counted.some((sign) => !signs.includes(sign));
  }

  const isForbidden = ({ answer }: Reply): boolean =>
    (answer?.status === 401 || answer?.status === 403) && !usualRefusals.has(answer.status);

  /** A site may take a wrong password without a word, and go on showing a guest's prices. */
  async function isGuestsView(
    request: PageRequest,
    manners: Manners | undefined,
    session: Session,
    reply: Reply,
  ): Promise<boolean> {
    const { signs, text } = reply;
    if (!signs || signs.includes('sign-out') || signs.includes('name') || reply.answer!.status >= 300) return false;
    const offersSignIn = !signs.includes('no-sign-in-link') || !signs.includes('no-password-box');
    if (!lostSigns(session, reply) && (session.signs || !offersSignIn)) return false;
    if (session.hidesForm) return false;
    const guest = await ask(request, manners, new CookieJar(), session.passwords);
    return !guest.isWall && guest.text === text;
  }

  /** What a new session is shown is how the site treats someone who is signed in, unless it never let us in. */
  async function settle(
    request: PageRequest,
    manners: Manners | undefined,
    session: Session,
    reply: Reply,
  ): Promise<Resource> {
    const { answer, signs } = reply;
    if (isForbidden(reply)) usualRefusals.add(answer!.status);
    else if (reply.isWall || (await isGuestsView(request, manners, session, reply))) {
      const what = `${request.url} ${reply.isWall ? 'still asks for it' : 'is shown as to a guest'}`;
      if (!hasRead) await refuse(session, what);
      throw new FetchError('signed-out', `After a new login, ${what}.`, request.url);
    }
    if (!signs || answer!.status >= 300) return answer!;
    session.signs = signs.filter((sign) => session.signs?.includes(sign) ?? true);
    return answer!;
  }

  async function request(asked: PageRequest, manners?: Manners): Promise<Resource> {
    let session = await sessionAfter();
    if (asked.isIncidental) return client.request(asked, manners, session.jar);
    for (let renewals = 0; ; renewals++) {
      const reply = await ask(asked, manners, session.jar, session.passwords);
      const hasEnded = reply.isWall || isForbidden(reply) || lostSigns(session, reply);
      if (hasEnded && !session.isUntried && renewals < MAX_RENEWALS_A_PAGE) {
        session = await sessionAfter(session);
        continue;
      }
      const answer = hasEnded || !session.signs ? await settle(asked, manners, session, reply) : reply.answer!;
      if (answer.status < 400) [hasRead, session.isUntried] = [true, false];
      return answer;
    }
  }

  return {
    ...client,
    request,
    scriptCookies: (url) => client.scriptCookies(url, latest?.jar),
    mask(page) {
      const isSecret = ([name, value]: [string, string]): boolean =>
        Boolean(latest?.passwords.includes(name)) || value.includes('@');
      const secrets = Object.entries(login.form).filter(isSecret);
      return maskSecrets(
        page,
        secrets.map(([, value]) => value),
        latest?.jar.serializeSync(),
      );
    },
    async close() {
      // The site may have renewed its cookies. A session that another crawl has begun meanwhile is newer still.
      if (latest && (await memory.get(id))?.at === latest.at) await remember(latest);
      await client.close();
    },
  };
}
