import { hash } from 'node:crypto';
import type { SerializedCookieJar } from 'tough-cookie';
import type { FetchSettings } from '../settings.js';
import type { Sign } from './signs.js';

/** What is kept of signing in to a site, from one run to the next. */
export interface RememberedLogin {
  /** When the form was last sent. */
  at: number;
  cookies?: SerializedCookieJar;
  /** The names of the form's password boxes. */
  passwords: string[];
  /** Those that every page has shown while signed in. */
  signs?: Sign[];
  /** The site offered no way to sign out, but its sign-in page has no form while the session lasts. */
  hidesForm?: boolean;
  /** Why the site did not let us in. */
  refusal?: string;
}

/** The daemons share one through Redis. */
export interface LoginMemory {
  get(id: string): Promise<RememberedLogin | undefined>;
  set(id: string, login: RememberedLogin): Promise<void>;
}

/** Sites with one account share its session, and another password is a new start. */
export const idOfLogin = ({ login, proxy }: FetchSettings): string => hash('sha256', JSON.stringify([login, proxy]));

/** The memory of one process that runs alone. */
export function localLogins(): LoginMemory {
  const logins = new Map<string, RememberedLogin>();
  return { get: async (id) => logins.get(id), set: async (id, login) => void logins.set(id, login) };
}
