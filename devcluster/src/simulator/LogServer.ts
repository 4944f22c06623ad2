import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { createServer, type Server } from 'node:https';
import type { AddressInfo } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import type { Container } from '@mcad/core/testing';
import type { KeyPair } from '../controlPlane/CertificateAuthority';
import { LOOPBACK } from '../processes/ports';
import type { ContainerLife } from './containerLife';
import { linesOf, loggedRun, type LoggedRun } from './containerLog';

/** A container on a node that is up. */
export interface PodLogSource {
  container: Container;
  /** How it stands now: undefined before its turn, and once its pod or node is gone. */
  life(): ContainerLife | undefined;
}

/** Finds a container by its pod's key and its name. */
export type FindSource = (
  pod: string,
  container: string,
) => PodLogSource | undefined;

const POLL_MS = 50;

function earliest(query: URLSearchParams): number {
  const seconds = query.get('sinceSeconds');
  if (seconds) return Date.now() - Number(seconds) * 1000;
  return Date.parse(query.get('sinceTime') ?? '') || 0;
}

/** The same run as it stands now. One that can no longer be seen has ended. */
function latest(source: PodLogSource, { startedAt }: LoggedRun): LoggedRun {
  const life = source.life();
  const runs = [loggedRun(life, false), life?.last];
  return (
    runs.find(run => run?.startedAt === startedAt) ?? {
      startedAt,
      finishedAt: Date.now(),
    }
  );
}

async function stream(
  source: PodLogSource,
  first: LoggedRun,
  query: URLSearchParams,
  response: ServerResponse,
) {
  const since = earliest(query);
  const linesAt = (run: LoggedRun) =>
    linesOf(source.container, run, Date.now())
      .filter(({ time }) => time >= since)
      .map(({ time, text }) =>
        query.get('timestamps') === 'true'
          ? `${new Date(time).toISOString()} ${text}\n`
          : `${text}\n`,
      );
  let sent = Math.max(
    linesAt(first).length - Number(query.get('tailLines') ?? Infinity),
    0,
  );
  response.writeHead(200, { 'content-type': 'text/plain' }).flushHeaders();
  for (let run = first; !response.destroyed; run = latest(source, run)) {
    const lines = linesAt(run).slice(sent);
    sent += lines.length;
    response.write(lines.join(''));
    if (run.finishedAt !== undefined || query.get('follow') !== 'true') break;
    await delay(POLL_MS);
  }
  response.end();
}

/** The one endpoint of a kubelet that the API server needs for `kubectl logs`. */
export class LogServer {
  private readonly server: Server;

  constructor(
    { certificate, key }: KeyPair,
    private readonly find: FindSource,
  ) {
    this.server = createServer(
      { cert: certificate, key },
      (request, response) => this.answer(request.url ?? '', response),
    );
  }

  /** Listens on a free loopback port, and returns it. */
  async listen(): Promise<number> {
    await once(this.server.listen(0, LOOPBACK), 'listening');
    return (this.server.address() as AddressInfo).port;
  }

  close(): void {
    this.server.close();
    this.server.closeAllConnections();
  }

  private answer(url: string, response: ServerResponse): void {
    const refuse = (code: number, message: string) => {
      response.writeHead(code, { 'content-type': 'text/plain' }).end(message);
    };
    const [path = '', search] = url.split('?');
    const query = new URLSearchParams(search);
    const [, endpoint, namespace, pod, name = ''] = path.split('/');
    if (endpoint !== 'containerLogs')
      return refuse(404, 'a simulated node serves only logs');
    const source = this.find(`${namespace}/${pod}`, name);
    if (!source) return refuse(404, `pod "${pod}" is on no node that is ready`);

    const life = source.life();
    const previous = query.get('previous') === 'true';
    const run = loggedRun(life, previous);
    if (run) return void stream(source, run, query, response);
    const container = `container "${name}" in pod "${pod}"`;
    const reason = life?.state === 'waiting' ? life.reason : 'PodInitializing';
    return refuse(
      400,
      previous
        ? `previous terminated ${container} not found`
        : `${container} is waiting to start: ${reason}`,
    );
  }
}
