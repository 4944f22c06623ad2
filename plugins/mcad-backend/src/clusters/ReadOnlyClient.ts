import { NotAllowedError } from '@backstage/errors';
import { RelayedClient, type RawRequest } from '@mcad/client';
import {
  APP_WRAPPERS,
  EXTENDED_DAEMON_SETS,
  LEGACY_APP_WRAPPERS,
  MEMBER_CLUSTERS,
} from '@mcad/core';

/** Why no action is taken in a cluster of the Kubernetes plugin. */
export const READ_ONLY =
  "This cluster comes from Backstage's Kubernetes plugin, through which the portal only reads. For actions, an admin can list it in mcad.clusters.";

const WRITES = [
  'patch',
  'update',
  'delete',
  'deletecollection',
  'create',
].flatMap(verb =>
  [
    APP_WRAPPERS,
    EXTENDED_DAEMON_SETS,
    MEMBER_CLUSTERS,
    LEGACY_APP_WRAPPERS,
  ].map(({ group, plural }) => ({ verb, group, resource: plural })),
);

/**
 * The way to a cluster through the Kubernetes plugin's proxy. That proxy lends its credentials
 * to users too, past every grant and the audit, so no set-up may rest on their being able to write.
 */
export class ReadOnlyClient extends RelayedClient {
  /** Throws if the credentials could change what the portal guards. */
  async checkRights(signal: AbortSignal): Promise<void> {
    for (const write of WRITES) {
      if (await this.can(write, { signal })) {
        throw new Error(
          `those of Backstage's Kubernetes plugin may ${write.verb} ${write.resource}, and so may anyone who can use that plugin's proxy. An admin can move them to mcad.clusters, or give that plugin the ClusterRole mcad-portal-reader instead.`,
        );
      }
    }
  }

  /** Rights in a single namespace, or given later, escape the check, and are still not used. */
  override async request<T = unknown>(request: RawRequest): Promise<T> {
    if (request.method !== 'GET' && !request.readOnly)
      throw new NotAllowedError(READ_ONLY);
    return super.request<T>(request);
  }
}
