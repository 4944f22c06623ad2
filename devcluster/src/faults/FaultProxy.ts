import { loadConnection } from '@mcad/client';
import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { Agent, createServer, request as send, type Server } from 'node:https';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { DevCluster } from '../cluster/DevCluster';
import { CertificateAuthority } from '../controlPlane/CertificateAuthority';
import { controllerKubeconfig } from '../mcad/startController';
import { LOOPBACK } from '../processes/ports';
import {
  statusOf,
  UNAUTHORIZED,
  WRITE_FAULTS,
  type InjectedError,
  type Upset,
  type WatchFault,
  type WriteFault,
} from './catalogue';
import type { FaultPlan } from './FaultPlan';
import { ProxyIdentity } from './ProxyIdentity';
import { RelayedWatch } from './RelayedWatch';

/** What to do with chosen requests. With none of these, they pass and are counted. */
export interface Interception {
  /** How many requests it is for; 1 by default. */
  times?: number;
  /** The request waits for this. */
  before?: () => unknown;
  fault?: WriteFault;
  /** A status to answer with. */
  failWith?: number;
  loseAnswer?: boolean;
}

/** An interception in force. Setting `times` to 0 ends it. */
export interface ActiveInterception extends Interception {
  pattern: RegExp;
  times: number;
  hits: number;
}

interface Upstream {
  server: string;
  authorization?: string;
  agent: Agent;
  identity: ProxyIdentity;
}

/** They are POSTs that store nothing. */
const REVIEWS = '/apis/authorization.k8s.io/';

const pathOf = ({ url = '' }: IncomingMessage) => url.replace(/\?.*/, '');

const isWatch = ({ url = '' }: IncomingMessage) => /[?&]watch=true/.test(url);

function refuse(response: ServerResponse, refusal: InjectedError): void {
  const { code, retryAfterSeconds } = refusal;
  response.setHeader('content-type', 'application/json');
  if (retryAfterSeconds) response.setHeader('retry-after', retryAfterSeconds);
  response.writeHead(code).end(JSON.stringify(statusOf(refusal)));
}

function upsetOf({ fault, failWith, loseAnswer }: ActiveInterception): Upset {
  if (fault) return WRITE_FAULTS[fault];
  const { refusal } = WRITE_FAULTS.leaderChanged;
  return failWith
    ? { refusal: { ...refusal, code: failWith } }
    : { loseAnswer };
}

/** Stands between the controller and the real API server, and upsets chosen or random requests. */
export class FaultProxy {
  /** Leads through the proxy, with the rights of the controller's service account. */
  kubeconfig = '';
  /** Draws the faults of the requests that no rule matches. */
  plan?: FaultPlan;
  /** How many requests have come, watches included. */
  requests = 0;
  private rules: ActiveInterception[] = [];
  private readonly watches = new Set<RelayedWatch>();
  private server?: Server;
  private agent?: Agent;

  /** With `account`, the path of a kubeconfig with a token, it lends that one's rights instead. */
  async start(cluster: DevCluster, account?: string): Promise<void> {
    const kubeconfig = account ?? (await controllerKubeconfig(cluster));
    const connection = await loadConnection({ kubeconfig, env: {} });
    this.agent = new Agent({ keepAlive: true, ca: connection.trust?.ca });
    const upstream = {
      server: connection.server,
      authorization: (await connection.credentials?.get())?.authorization,
      agent: this.agent,
      identity: new ProxyIdentity(cluster.directory),
    };
    const authority = await CertificateAuthority.create();
    const { certificate: cert, key } = await authority.issueServer('proxy');
    // Longer than the client keeps an idle connection, so that the two never race.
    const options = { cert, key, keepAliveTimeout: 90_000 };
    this.server = createServer(options, (request, response) => {
      this.handle(upstream, request, response).catch(() => response.destroy());
    });
    await once(this.server.listen(0, LOOPBACK), 'listening');
    const { port } = this.server.address() as AddressInfo;
    this.kubeconfig = upstream.identity.writeKubeconfig(
      `https://${LOOPBACK}:${port}`,
      authority.certificate,
    );
  }

  /** Applies to the next requests whose `METHOD path?query` matches. The earliest rule wins. */
  intercept(
    pattern: RegExp,
    interception: Interception = {},
  ): ActiveInterception {
    const rule = { pattern, times: 1, hits: 0, ...interception };
    this.rules.push(rule);
    return rule;
  }

  /** Upsets the open watches whose path matches, and returns how many there were. */
  upsetWatches(pattern: RegExp, fault: WatchFault): number {
    const chosen = [...this.watches].filter(({ path }) => pattern.test(path));
    for (const watch of chosen) watch.upset(fault);
    return chosen.length;
  }

  /** Drops all rules, and the plan. */
  clear(): void {
    this.rules = [];
    this.plan = undefined;
  }

  stop(): void {
    this.server?.close().closeAllConnections();
    this.agent?.destroy();
  }

  private async upsetFor(request: IncomingMessage): Promise<Upset> {
    const { method = 'GET', url } = request;
    const rule = this.rules.find(
      ({ pattern, hits, times }) =>
        hits < times && pattern.test(`${method} ${url}`),
    );
    if (rule) {
      rule.hits += 1;
      await rule.before?.();
      return upsetOf(rule);
    }
    if (!this.plan || isWatch(request) || url?.startsWith(REVIEWS)) return {};
    return method === 'GET'
      ? this.plan.forRead(pathOf(request))
      : this.plan.forWrite(method, pathOf(request));
  }

  private async handle(
    upstream: Upstream,
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> {
    this.requests += 1;
    const body = await buffer(request);
    if (!upstream.identity.accepts(request.headers.authorization)) {
      return refuse(response, UNAUTHORIZED);
    }
    const upset = await this.upsetFor(request);
    if (upset.expireToken) {
      upstream.identity.rotate();
      return refuse(response, UNAUTHORIZED);
    }
    if (upset.refusal && !upset.applied) {
      refuse(response, upset.refusal);
      if (!upset.lateMs) return undefined;
      await sleep(upset.lateMs);
    }

    const { host: _, ...headers } = request.headers;
    const onward = send(upstream.server + request.url, {
      method: request.method,
      headers: { ...headers, authorization: upstream.authorization },
      agent: upstream.agent,
    });
    onward.on('error', () => response.destroy());
    const [answer] = await once(onward.end(body), 'response');
    return isWatch(request) && answer.statusCode === 200
      ? this.relayWatch(pathOf(request), answer, response)
      : relayAnswer(answer, response, upset);
  }

  private relayWatch(
    path: string,
    answer: IncomingMessage,
    response: ServerResponse,
  ): void {
    if (response.destroyed) {
      answer.destroy();
      return;
    }
    response.writeHead(200, answer.headers).flushHeaders();
    const watch = new RelayedWatch(path, answer, response);
    const drawn = this.plan?.forWatch(path);
    const timer =
      drawn && setTimeout(() => watch.upset(drawn.fault), drawn.afterMs);
    this.watches.add(watch);
    response.on('close', () => {
      clearTimeout(timer);
      this.watches.delete(watch);
      answer.destroy();
    });
  }
}

async function relayAnswer(
  answer: IncomingMessage,
  response: ServerResponse,
  { refusal, loseAnswer, slowMs }: Upset,
): Promise<void> {
  const body = await buffer(answer);
  if (response.writableEnded) return;
  if (slowMs) await sleep(slowMs);
  if (refusal) refuse(response, refusal);
  else if (loseAnswer) response.destroy();
  else response.writeHead(answer.statusCode ?? 502, answer.headers).end(body);
}
