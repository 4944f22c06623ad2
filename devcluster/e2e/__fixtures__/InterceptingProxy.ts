import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { loadConnection } from '@mcad/client';
import { controllerKubeconfig } from '../../src';

/** Stands between the controller and the real API server, to upset chosen requests. */
export class InterceptingProxy {
  kubeconfig;
  private rules = [];
  private server;

  async start(cluster) {
    const kubeconfig = await controllerKubeconfig(cluster);
    const upstream = await loadConnection({ kubeconfig, env: {} });
    const { authorization } = await upstream.credentials.get();
    this.server = createServer((request, response) => {
      this.handle({ ...upstream, authorization }, request, response).catch(() =>
        response.destroy(),
      );
    });
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    const server = `http://127.0.0.1:${this.server.address().port}`;
    this.kubeconfig = join(cluster.directory, 'through-proxy.kubeconfig');
    writeFileSync(
      this.kubeconfig,
      JSON.stringify({
        'current-context': 'proxy',
        contexts: [{ name: 'proxy', context: { cluster: 'proxy' } }],
        clusters: [{ name: 'proxy', cluster: { server } }],
      }),
    );
  }

  /**
   * For the next `times` requests whose `METHOD path` matches: runs `before`, and then either
   * answers `failWith` itself or passes the request on, dropping the answer if `loseAnswer`.
   */
  intercept(pattern, { times = 1, ...actions }) {
    const rule = { pattern, times, hits: 0, ...actions };
    this.rules.push(rule);
    return rule;
  }

  clear() {
    this.rules = [];
  }

  stop() {
    this.server?.close().closeAllConnections();
  }

  private async handle(upstream, request, response) {
    const line = `${request.method} ${request.url}`;
    const body = await buffer(request);
    const rule = this.rules.find(
      ({ pattern, hits, times }) => hits < times && pattern.test(line),
    );
    if (rule) rule.hits += 1;
    await rule?.before?.();
    if (rule?.failWith) {
      response.writeHead(rule.failWith, { 'content-type': 'application/json' });
      response.end(JSON.stringify({ message: 'etcdserver: leader changed' }));
      return;
    }
    const { host: _, ...headers } = request.headers;
    const onward = httpsRequest(upstream.server + request.url, {
      method: request.method,
      headers: { ...headers, authorization: upstream.authorization },
      ca: upstream.trust.ca,
    });
    onward.on('error', () => response.destroy());
    response.on('close', () => response.writableFinished || onward.destroy());
    const [answer] = await once(onward.end(body), 'response');
    if (rule?.loseAnswer) {
      response.destroy();
      return;
    }
    response.writeHead(answer.statusCode, answer.headers).flushHeaders();
    answer.on('error', () => response.destroy()).pipe(response);
  }
}
