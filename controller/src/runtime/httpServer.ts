import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Registry } from 'prom-client';
import type { BindAddress } from '../options/flags';

export interface HttpAnswer {
  status: number;
  body: string;
  contentType?: string;
}

export type Routes = Record<string, () => HttpAnswer | Promise<HttpAnswer>>;

export const metricsRoute =
  (registry: Registry) => async (): Promise<HttpAnswer> => ({
    status: 200,
    body: await registry.metrics(),
    contentType: registry.contentType,
  });

async function answer(routes: Routes, url = ''): Promise<HttpAnswer> {
  const [path = ''] = url.split('?');
  const route = path.startsWith('/') ? routes[path] : undefined;
  try {
    return (await route?.()) ?? { status: 404, body: 'not found\n' };
  } catch (error) {
    return { status: 500, body: `${(error as Error).message}\n` };
  }
}

/** Serves a few fixed paths. Rejects when the address cannot be bound. */
export async function serve(
  bind: BindAddress,
  routes: Routes,
): Promise<Server> {
  const server = createServer((request, response) => {
    void answer(routes, request.url).then(({ status, body, contentType }) => {
      response.writeHead(status, {
        'content-type': contentType ?? 'text/plain; charset=utf-8',
      });
      response.end(body);
    });
  });
  await once(server.listen(bind), 'listening');
  return server;
}

/** `host:port`, with the port that was really bound. */
export function addressOf(server: Server): string {
  const { address, family, port } = server.address() as AddressInfo;
  return family === 'IPv6' ? `[${address}]:${port}` : `${address}:${port}`;
}
