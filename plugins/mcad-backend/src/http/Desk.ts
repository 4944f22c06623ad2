import type {
  AuditorService,
  HttpAuthService,
} from '@backstage/backend-plugin-api';
import type { McadPermission, SignalTopic } from '@mcad/common';
import { isRecord } from '@mcad/core';
import type { Request } from 'express';
import type { Gate } from '../access/Gate';
import type { Grant } from '../access/Grant';
import type { Owners } from '../access/Owners';
import type { Clusters } from '../clusters/Clusters';
import type { Signaller } from '../signals/Signaller';
import { httpErrorOf } from './errors';

/** What the routes work with. */
export interface RouterOptions {
  auditor: AuditorService;
  httpAuth: HttpAuthService;
  clusters: Clusters;
  gate: Gate;
  owners: Owners;
  signaller: Signaller;
}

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

/** What every route does about its caller: who they are, what they may do, and the record of it. */
export class Desk {
  constructor(private readonly options: RouterOptions) {}

  /** Throws unless the request is from a user or a service. */
  credentials(request: Request) {
    return this.options.httpAuth.credentials(request, {
      allow: ['user', 'service'],
    });
  }

  /** The caller's name, as it is recorded on an object. */
  async author(request: Request): Promise<string> {
    const { principal } = await this.credentials(request);
    return principal.type === 'user'
      ? principal.userEntityRef
      : principal.subject;
  }

  async grant(request: Request, permission: McadPermission): Promise<Grant> {
    return this.options.gate.grant(await this.credentials(request), permission);
  }

  /** The grants for a page. From now on, its user is signalled of what `read` covers. */
  async viewer<Key extends string>(
    request: Request,
    topic: SignalTopic,
    wanted: Record<Key | 'read', McadPermission>,
  ): Promise<Record<Key | 'read', Grant>> {
    const credentials = await this.credentials(request);
    const grants = await this.options.gate.grants(credentials, wanted);
    const { principal } = credentials;
    if (principal.type === 'user') {
      this.options.signaller.follow(
        principal.userEntityRef,
        topic,
        grants.read,
      );
    }
    return grants;
  }

  /** Does the work between two entries in the audit log. A refusal is a failure there. */
  async audited<T>(
    request: Request,
    eventId: 'wrapper-action' | 'rollout-action' | 'member-action' | 'log-read',
    work: () => Promise<T>,
  ): Promise<T> {
    const event = await this.options.auditor.createEvent({
      eventId,
      severityLevel: eventId === 'log-read' ? 'medium' : 'high',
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
}
