import { isIP } from 'node:net';
import { checkServerIdentity, type ConnectionOptions } from 'node:tls';
import { Pool, ProxyAgent, type Dispatcher } from 'undici';
import type { Credentials, Endpoint } from '../connection/Connection';

const REQUEST_CONNECTIONS = 64;

/** Watches have connections of their own, so that they never hold up a request. */
export type PoolUse = 'requests' | 'watches';

function tlsOptions(
  { trust }: Endpoint,
  { cert, key }: Credentials,
): ConnectionOptions {
  if (!trust) return { cert, key };
  const { ca, serverName, insecure } = trust;
  const options = {
    ca,
    cert,
    key,
    rejectUnauthorized: !insecure,
    // As in kubectl, the authority that was named may be an intermediate one.
    allowPartialTrustChain: true,
  };
  if (!serverName) return options;
  return {
    ...options,
    // TLS has no way to ask for an address, but a certificate may be for one.
    servername: isIP(serverName) ? undefined : serverName,
    checkServerIdentity: (_, peer) => checkServerIdentity(serverName, peer),
  };
}

function createPool(
  connection: Endpoint,
  credentials: Credentials,
  use: PoolUse,
): Dispatcher {
  const tls = tlsOptions(connection, credentials);
  const options = {
    connections: use === 'requests' ? REQUEST_CONNECTIONS : null,
    // With HTTP/2, one dead connection would take every request with it.
    allowH2: false,
    // Below the idle limits of the API server and of common load balancers.
    keepAliveTimeout: 30_000,
  };
  const { proxyUrl: uri, server } = connection;
  return uri
    ? new ProxyAgent({ ...options, uri, requestTls: tls })
    : new Pool(new URL(server).origin, { ...options, connect: tls });
}

/** The connections to one server. A new client certificate gets new ones. */
export class Pools {
  private readonly current = new Map<
    PoolUse,
    { cert?: string; pool: Dispatcher }
  >();
  private readonly open = new Set<Dispatcher>();

  constructor(private readonly connection: Endpoint) {}

  get(use: PoolUse, credentials: Credentials): Dispatcher {
    const previous = this.current.get(use);
    if (previous && previous.cert === credentials.cert) return previous.pool;
    // What is under way on the old connections may finish.
    previous?.pool.close(() => this.open.delete(previous.pool));
    const pool = createPool(this.connection, credentials, use);
    this.current.set(use, { cert: credentials.cert, pool });
    this.open.add(pool);
    return pool;
  }

  async destroy(): Promise<void> {
    await Promise.allSettled([...this.open].map(pool => pool.destroy()));
  }
}
