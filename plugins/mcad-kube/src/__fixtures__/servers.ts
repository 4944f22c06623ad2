import { once } from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';
import * as net from 'node:net';
import { text } from 'node:stream/consumers';
import type { Connection } from '../connection/Connection';
import { KubeClient } from '../transport/KubeClient';
import type { KubeClientOptions } from '../transport/options';
import { cleanUp } from './cleanUp';

/** A request that a test's server received, and the means to answer it. */
export class Exchange {
  readonly path: string;
  readonly query: Record<string, string>;

  constructor(
    readonly request: http.IncomingMessage,
    readonly response: http.ServerResponse,
    readonly body: unknown,
  ) {
    const [path, search] = request.url!.split('?');
    this.path = path;
    this.query = Object.fromEntries(new URLSearchParams(search));
  }

  get headers() {
    return this.request.headers;
  }

  json(body: unknown, status = 200, headers = {}) {
    this.response.writeHead(status, headers).end(JSON.stringify(body));
  }

  refuse(code: number, more = {}) {
    this.json({ kind: 'Status', code, message: `no: ${code}`, ...more }, code);
  }

  /** Accepts a watch. */
  open() {
    this.response.flushHeaders();
    return this;
  }

  event(type: string, object: unknown) {
    this.response.write(`${JSON.stringify({ type, object })}\n`);
  }
}

async function listen(server: net.Server, port = 0) {
  const sockets = new Set<net.Socket>();
  server.on('connection', socket => sockets.add(socket));
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const stop = async () => {
    for (const socket of sockets) socket.destroy();
    await new Promise(resolve => server.close(resolve));
  };
  cleanUp(stop);
  return { port: (server.address() as net.AddressInfo).port, sockets, stop };
}

/** Starts a server on loopback. With no `answer`, the test takes each request from `next`. */
export async function startServer(
  answer?: (exchange: Exchange) => void,
  { tls, port }: { tls?: https.ServerOptions; port?: number } = {},
) {
  const received: Exchange[] = [];
  let taken = 0;
  const server = tls ? https.createServer(tls) : http.createServer();
  server.on('request', async (request, response) => {
    const body = await text(request).catch(() => '');
    const isForm = request.headers['content-type']?.endsWith('urlencoded');
    const exchange = new Exchange(
      request,
      response,
      body &&
        (isForm
          ? Object.fromEntries(new URLSearchParams(body))
          : JSON.parse(body)),
    );
    received.push(exchange);
    answer?.(exchange);
    server.emit('exchange');
  });
  const listening = await listen(server, port);
  return {
    ...listening,
    url: `${tls ? 'https' : 'http'}://127.0.0.1:${listening.port}`,
    received,
    async next() {
      while (taken >= received.length) await once(server, 'exchange');
      return received[taken++];
    },
  };
}

function tunnel(socket: net.Socket, port: number, greeting: string | Buffer) {
  const upstream = net.connect(port, '127.0.0.1', () => {
    socket.write(greeting);
    socket.pipe(upstream).pipe(socket);
  });
  upstream.on('error', () => socket.destroy());
  socket.on('error', () => upstream.destroy());
  socket.on('close', () => upstream.destroy());
}

/** An HTTP proxy whose every tunnel leads to one loopback port. Without a port, it refuses. */
export async function startHttpProxy(targetPort?: number) {
  const tunnels: http.IncomingMessage[] = [];
  const proxy = http.createServer().on('connect', (request, socket) => {
    tunnels.push(request);
    if (!targetPort) socket.end('HTTP/1.1 407 Who are you\r\n\r\n');
    else tunnel(socket as net.Socket, targetPort, 'HTTP/1.1 200 OK\r\n\r\n');
  });
  return { ...(await listen(proxy)), tunnels };
}

/** A SOCKS5 proxy whose every tunnel leads to one loopback port. */
export function startSocksProxy(targetPort: number) {
  return listen(
    net.createServer(async socket => {
      await once(socket, 'data');
      socket.write(Buffer.from([5, 0]));
      await once(socket, 'data');
      tunnel(socket, targetPort, Buffer.from([5, 0, 0, 1, 127, 0, 0, 1, 0, 0]));
    }),
  );
}

/** A client that is closed after the test. */
export function clientOf(
  target: string | Partial<Connection>,
  options: Partial<KubeClientOptions> = {},
) {
  const connection = {
    server: '',
    namespace: 'default',
    inCluster: false,
    ...(typeof target === 'string' ? { server: target } : target),
  };
  const client = new KubeClient(connection, { userAgent: 'test', ...options });
  cleanUp(() => client.close());
  return client;
}
