import { randomUUID } from 'node:crypto';
import type { Answer, Received } from './shop-server.js';

export const ACCOUNT = { 'user[mail]': 'ann@trade.example', 'user[secret]': 'c0rrect h&rse' };

const SIGN_IN = '<a href="/account/enter?back=here">Sign in</a>';
const formOf = (token: string, rest = '') => `<!doctype html><title>Welcome</title><body>${rest}
  <form action="/join" method="post"><input name="user[mail]"><input name="user[name]"><input type="password" name="user[secret]"></form>
  <form action="/account/check" method="post"><input type="hidden" name="token" value="${token}">
  <input type="email" name="user[mail]"><input type="password" name="user[secret]">
  <input type="checkbox" name="news"><button name="do" value="enter">Enter</button></form>`;

/**
 * A sign-in form in front of a shop. `guests` says how the shop treats someone without a session, and `wrong` how it
 * takes a wrong password.
 */
export function members({
  guests = 'redirect' as 'redirect' | 'wall' | 'forbid' | 'list prices' | 'no word',
  wrong = 'form' as 'form' | 'status' | 'silence',
} = {}) {
  const sessions = new Set<string>();
  const door = { sessions, attempts: 0, password: ACCOUNT['user[secret]'] };
  const cookie = (request: Received, name: string) =>
    new RegExp(`${name}=([\\w-]+)`).exec(request.headers.cookie ?? '')?.[1];
  const isMember = (request: Received) => sessions.has(cookie(request, 'session') ?? '');
  const redirect = (location: string, headers = {}) => ({ status: 303, headers: { location, ...headers } });

  function check(request: Received): Answer {
    door.attempts++;
    const sent = Object.fromEntries(new URLSearchParams(request.body));
    const expected = { token: cookie(request, 'token'), ...ACCOUNT, 'user[secret]': door.password, do: 'enter' };
    if (JSON.stringify(sent) !== JSON.stringify(expected)) {
      return { form: formOf('x', 'Wrong password'), status: 401, silence: redirect('/account') }[wrong];
    }
    const session = randomUUID();
    sessions.add(session);
    return redirect('/account', { 'set-cookie': `session=${session}; Path=/; HttpOnly` });
  }

  /** Answers a request, with `page` for the shop's own pages. */
  function answer(request: Received, page: (isMember: boolean) => string | undefined): Answer {
    const { pathname } = request.url;
    const isIn = isMember(request);
    if (pathname === '/robots.txt') return 'User-agent: *\nDisallow: /account\n';
    if (pathname === '/account/check') return check(request);
    if (pathname === '/account') return '<!doctype html><body>Your orders';
    if (pathname === '/account/enter') {
      if (isIn && guests === 'no word') return redirect('/account');
      const token = randomUUID();
      return { headers: { 'set-cookie': `token=${token}; Path=/` }, body: formOf(token) };
    }
    if (!isIn && guests === 'redirect') return redirect('/account/enter?back=list');
    if (!isIn && guests === 'wall') return formOf('x');
    if (!isIn && guests === 'forbid') return 403;
    const leaks = `<script>user = ${JSON.stringify({ ...ACCOUNT, session: cookie(request, 'session') })}</script>`;
    const header = guests === 'no word' ? '' : isIn ? `<a href="/account/log-out">Leave</a>${leaks}` : SIGN_IN;
    return page(isIn)?.replace(/<body.*?>/, (tag) => tag + header);
  }

  return Object.assign(door, { answer });
}

export const loginAt = (origin: string, form: object = ACCOUNT) => ({
  url: `${origin}/account/enter`,
  form: form as Record<string, string>,
});
