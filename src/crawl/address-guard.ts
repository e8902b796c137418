import { lookup } from 'node:dns';
import { lookup as lookupAsync } from 'node:dns/promises';
import { isIP, type LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';
import { Agent, buildConnector, type Dispatcher } from 'undici';
import { FetchError } from './fetch-error.js';

const GLOBAL_UNICAST_V6 = ipaddr.parseCIDR('2000::/3');

/** Anything but a public unicast address: loopback, private, link-local, multicast, reserved, or a tunnel to those. */
export function isPrivateAddress(address: string): boolean {
  const parsed = ipaddr.process(address);
  if (parsed.kind() === 'ipv4') return parsed.range() !== 'unicast';
  // On an IPv6-only network every IPv4 host is reached through NAT64, which carries its address in the last four bytes.
  if (parsed.range() === 'rfc6052') return ipaddr.fromByteArray(parsed.toByteArray().slice(12)).range() !== 'unicast';
  return parsed.range() !== 'unicast' || !parsed.match(GLOBAL_UNICAST_V6);
}

function refusal(host: string, addresses: { address: string }[]): FetchError | undefined {
  if (!addresses.some(({ address }) => isPrivateAddress(address))) return undefined;
  const message = `${host} is a private, loopback or link-local address. To reach it, set allowPrivateNetwork: true in the configuration file.`;
  return new FetchError('private-address', message, host);
}

/** The address to connect to. Connecting to it, and not to the name, leaves DNS no second answer to give. */
export async function resolvePublic(host: string): Promise<string> {
  const addresses = await lookupAsync(host.replace(/^\[|\]$/g, ''), { all: true });
  const refused = refusal(host, addresses);
  if (refused) throw refused;
  return addresses[0].address;
}

const publicLookup: LookupFunction = (host, options, done) => {
  lookup(host, { ...options, all: true }, (error, addresses) => {
    const failure = error ?? refusal(host, addresses);
    if (failure) done(failure, []);
    else if (options.all) done(null, addresses);
    else done(null, addresses[0].address, addresses[0].family);
  });
};

const connectByName = buildConnector({ lookup: publicLookup });

/** A socket looks up no literal address, so literals are checked here. */
const connectPublic: buildConnector.connector = (options, done) => {
  const refused = isIP(options.hostname) ? refusal(options.hostname, [{ address: options.hostname }]) : undefined;
  if (refused) done(refused, null);
  else connectByName(options, done);
};

/** Chromium's limit. Node's own is 16 KB, which a long security policy and some cookies pass. */
export const MAX_HEADER_BYTES = 256 * 1024;

// Two pools, so that a connection opened with leave is never reused without it.
const anyAddressAgent = new Agent({ maxHeaderSize: MAX_HEADER_BYTES });
const publicAgent = new Agent({ maxHeaderSize: MAX_HEADER_BYTES, connect: connectPublic });

/** A shared dispatcher for undici. It checks the very address that it connects to, so redirects are covered. */
export function guardedAgent(allowPrivateNetwork = false): Dispatcher {
  return allowPrivateNetwork ? anyAddressAgent : publicAgent;
}
