import { Agent, ProxyAgent, type Dispatcher } from 'undici';
import { MAX_HEADER_BYTES } from './address-guard.js';
import { basicAuthorization } from './site-headers.js';

export interface Proxy {
  hostname: string;
  dispatcher: Dispatcher;
  close(): Promise<unknown>;
}

/**
 * Asks the proxy for an http:// address in full, and for a tunnel only to an https:// one: proxies allow tunnels to
 * port 443 alone. undici's `proxyTunnel: false` does not do this for a proxy that is itself reached over HTTPS.
 */
export function openProxy(address: string): Proxy {
  const { origin, hostname, username, password } = new URL(address);
  const credentials: Record<string, string> = username
    ? { 'proxy-authorization': basicAuthorization(decodeURIComponent(username), decodeURIComponent(password)) }
    : {};
  const tunnels = new ProxyAgent({ uri: origin, headers: credentials, maxHeaderSize: MAX_HEADER_BYTES });
  const direct = new Agent({ maxHeaderSize: MAX_HEADER_BYTES });

  const dispatcher = tunnels.compose((tunnel) => (request, handler) => {
    const site = new URL(request.origin!);
    if (site.protocol === 'https:') return tunnel(request, handler);
    // A proxy that sees the request may answer from its cache, with prices that no longer hold.
    const headers = { 'cache-control': 'max-age=0', host: site.host, ...request.headers, ...credentials };
    // Left out, the name on the proxy's certificate is taken from the Host header.
    const forwarded = { ...request, origin, servername: hostname, path: site.origin + request.path, headers };
    return direct.dispatch(forwarded as Dispatcher.DispatchOptions, handler);
  });
  return { hostname, dispatcher, close: () => Promise.all([tunnels.destroy(), direct.destroy()]) };
}
