import { BlockList, isIP } from 'node:net';
import { misconfigured } from './ConfigError';
import type { Environment } from './Connection';

const withoutBrackets = (host: string) => host.replace(/^\[(.*)\]$/, '$1');

/** Whether a host is an address within `10.0.0.0/8`, or is the one address given. */
function inRange(host: string, range: string): boolean {
  const [address = '', prefix] = range.split('/');
  const version = isIP(address);
  if (!version || version !== isIP(host)) return false;
  const family = version === 4 ? 'ipv4' : 'ipv6';
  const allBits = version === 4 ? 32 : 128;
  if (prefix !== undefined && !(/^\d+$/.test(prefix) && +prefix <= allBits)) {
    return false;
  }
  const list = new BlockList();
  list.addSubnet(address, Number(prefix ?? allBits), family);
  return list.check(host, family);
}

/** Go's rules for one entry of `NO_PROXY`, with the address ranges that kubectl adds. */
function exempts(entry: string, host: string, port: string): boolean {
  if (entry === '*' || inRange(host, entry)) return true;
  const [, name = '', onlyPort = port] = /^(.*?)(?::(\d+))?$/.exec(entry) ?? [];
  if (!name || onlyPort !== port) return false;
  if (isIP(host)) return inRange(host, withoutBrackets(name));
  const domain = name.replace(/^\*\./, '.');
  return domain.startsWith('.')
    ? host.endsWith(domain)
    : host === domain || host.endsWith(`.${domain}`);
}

/** Checks a proxy's address. An error does not repeat it, since it may hold a password. */
export function checkProxyUrl(url: string, source: string): string {
  if (/^(https?|socks5):$/.test(URL.parse(url)?.protocol ?? '')) return url;
  throw misconfigured(`${source} is not an http, https or socks5 URL`);
}

/** The proxy that the environment names for a server. Loopback never has one. */
export function proxyFromEnvironment(
  server: string,
  env: Environment,
): string | undefined {
  const url = new URL(server);
  const secure = url.protocol === 'https:';
  const variable = secure ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const proxy = env[variable] || env[variable.toLowerCase()];
  if (!proxy) return undefined;

  const host = withoutBrackets(url.hostname);
  const port = url.port || (secure ? '443' : '80');
  const entries = (env.NO_PROXY || env.no_proxy || '').toLowerCase().split(',');
  const direct =
    host === 'localhost' ||
    ['127.0.0.0/8', '::1', ...entries].some(entry =>
      exempts(entry.trim(), host, port),
    );
  if (direct) return undefined;
  return checkProxyUrl(
    proxy.includes('://') ? proxy : `http://${proxy}`,
    variable,
  );
}
