import type {
  AuditorService,
  HttpAuthService,
} from '@backstage/backend-plugin-api';
import type { McadPermission, SignalTopic } from '@mcad/common';
import { isRecord } from '@mcad/core';
import type { Request, Router } from 'express';
import type { Caller, Gate } from '../access/Gate';
import type { Grant } from '../access/Grant';
import type { Owners } from '../access/Owners';
import type { Clusters } from '../clusters/Clusters';
import type { Signaller } from '../signals/Signaller';
import { badInput, httpErrorOf } from './errors';

/** What the routes work with. */
export interface RouterOptions {
  auditor: AuditorService;
  httpAuth: HttpAuthService;
  clusters: Clusters;
  gate: Gate;
  owners: Owners;
  signaller: Signaller;
}

/** What a route declares. Its handler runs only once the caller has what it needs. */
export interface Declaration<Key extends string> {
  /**
   * All of these, or the one under the body's `action`. They have to hold in the path's
   * `:cluster` and `:namespace`, or for a path with neither, somewhere.
   */
  needs: [McadPermission, ...McadPermission[]] | Record<string, McadPermission>;
  /** Permissions that decide only parts of the answer. */
  consults?: Record<Key, McadPermission>;
  /** From now on, the user is signalled of changes under it, where the first need holds. */
  topic?: SignalTopic;
  /** The event that records each call, refused or not. */
  audit?: 'wrapper-action' | 'rollout-action' | 'member-action' | 'log-read';
}

/** A request that has been authorised. */
export interface Call<Key extends string> {
  request: Request;
  /** The caller's name, as it is recorded on an object. */
  author: string;
  /** Of the first need. */
  grant: Grant;
  /** Of what the route consults. */
  grants: Record<Key, Grant>;
}

/** Gives the body of the answer. */
type Handler<Key extends string> = (call: Call<Key>) => unknown;

function needsOf(
  { needs }: Declaration<string>,
  { body }: Request,
): McadPermission[] {
  if (Array.isArray(needs)) return needs;
  const { action } = isRecord(body) ? body : {};
  const found = Object.entries(needs).find(([name]) => name === action);
  if (found) return [found[1]];
  throw badInput('action', `expected one of ${Object.keys(needs).join(', ')}`);
}

const nameOf = ({ principal }: Caller) =>
  principal.type === 'user' ? principal.userEntityRef : principal.subject;

/** What the auditor is told of a request, before anything in it is checked. */
function metaOf({ params, query, body }: Request) {
  const { action, priority, revision, uid } = isRecord(body) ? body : {};
  const given = {
    ...params,
    container: query.container,
    actionType: action,
    priority,
    revision,
    uid,
  };
  return Object.fromEntries(
    Object.entries(given).flatMap(
      ([key, value]): [string, string | number][] => {
        if (typeof value === 'string') return [[key, value.slice(0, 253)]];
        return typeof value === 'number' ? [[key, value]] : [];
      },
    ),
  );
}

/** The only way to add a route, so none can forget to authorise its caller. */
export class Desk {
  constructor(
    private readonly router: Router,
    private readonly options: RouterOptions,
  ) {}

  get<Key extends string = never>(
    path: string,
    declaration: Declaration<Key>,
    handler: Handler<Key>,
  ): void {
    this.router.get(path, async (request, response) => {
      response.json(await this.serve(request, declaration, handler));
    });
  }

  post<Key extends string = never>(
    path: string,
    declaration: Declaration<Key> & Required<Pick<Declaration<Key>, 'audit'>>,
    handler: Handler<Key>,
  ): void {
    this.router.post(path, async (request, response) => {
      response.json(await this.serve(request, declaration, handler));
    });
  }

  /** Throws unless the request is from a user or a service. */
  credentials(request: Request): Promise<Caller> {
    return this.options.httpAuth.credentials(request, {
      allow: ['user', 'service'],
    });
  }

  private async serve<Key extends string>(
    request: Request,
    declaration: Declaration<Key>,
    handler: Handler<Key>,
  ): Promise<unknown> {
    const { audit } = declaration;
    const work = async () => handler(await this.admit(request, declaration));
    if (!audit) return work();
    const event = await this.options.auditor.createEvent({
      eventId: audit,
      severityLevel: audit === 'log-read' ? 'medium' : 'high',
      request,
      meta: metaOf(request),
    });
    const result = await work().catch(async cause => {
      const error = httpErrorOf(cause);
      await event.fail({ error });
      throw error;
    });
    await event.success();
    return result;
  }

  /** Comes before any look-up, whose errors would tell what exists. */
  private async admit<Key extends string>(
    request: Request,
    declaration: Declaration<Key>,
  ): Promise<Call<Key>> {
    const { gate, signaller } = this.options;
    const { topic, consults = {} } = declaration;
    const needs = needsOf(declaration, request);
    const credentials = await this.credentials(request);
    const all = await gate.grants(credentials, [
      ...needs,
      ...Object.values<McadPermission>(consults),
    ]);
    const { cluster, namespace } = request.params;
    const place = cluster === undefined ? undefined : { cluster, namespace };
    const [grant, ...further] = all.slice(0, needs.length);
    if (!grant) throw new Error('A route has to need a permission.');
    const author = nameOf(credentials);
    if (topic && credentials.principal.type === 'user')
      signaller.follow(author, topic, grant);
    for (const each of [grant, ...further]) each.demand(place);
    const grants = Object.fromEntries(
      Object.keys(consults).map((key, index) => [
        key,
        all[needs.length + index],
      ]),
    ) as Record<Key, Grant>;
    return { request, author, grant, grants };
  }
}
