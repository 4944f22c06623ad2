import { NAMESPACES, SECRETS, type WatchCache } from '@mcad/kube';
import {
  CONTROLLER_LEASE,
  MEMBER_CLUSTERS,
  MEMBER_KUBECONFIG_KEY,
  slimMetadata,
  type KubeObject,
  type MemberCluster,
} from '@mcad/core';
import type { Runtime } from '../runtime/Component';
import { rightsTo, type Requirements } from '../runtime/preflight';

/** Every cluster has it, and nobody can delete it, so its UID tells clusters apart. */
export const IDENTIFYING_NAMESPACE = 'kube-system';

interface MemberSecret extends KubeObject {
  data?: Record<string, string | undefined>;
}

const onlyKubeconfig = ({ metadata, data }: MemberSecret): MemberSecret => ({
  metadata: slimMetadata(metadata),
  data: { [MEMBER_KUBECONFIG_KEY]: data?.[MEMBER_KUBECONFIG_KEY] },
});

/** What a hub reads of its own cluster, beyond what any queue does. */
export class HubCaches {
  readonly members: WatchCache<MemberCluster>;
  readonly secrets: WatchCache<MemberSecret>;
  readonly requirements: Requirements;
  private readonly identity: WatchCache;
  private readonly namespace: string;

  constructor({ caches, client: { connection }, options }: Runtime) {
    const namespace =
      options.memberSecretNamespace ??
      (connection.inCluster
        ? connection.namespace
        : CONTROLLER_LEASE.namespace);
    this.namespace = namespace;
    this.members = caches.add(MEMBER_CLUSTERS);
    this.secrets = caches.add(SECRETS, {
      namespace,
      transform: onlyKubeconfig,
    });
    this.identity = caches.add(NAMESPACES, {
      fieldSelector: `metadata.name=${IDENTIFYING_NAMESPACE}`,
    });
    this.requirements = {
      crds: [MEMBER_CLUSTERS],
      rights: [
        ...rightsTo(['get', 'list', 'watch', 'patch'], MEMBER_CLUSTERS),
        ...rightsTo(['patch'], MEMBER_CLUSTERS, { subresource: 'status' }),
        ...rightsTo(['list', 'watch'], SECRETS, { namespace }),
      ],
    };
  }

  get hubId(): string {
    return this.identity.get(IDENTIFYING_NAMESPACE)?.metadata.uid ?? '';
  }

  /** A member's kubeconfig, if there is one, and the words for where it belongs. */
  kubeconfigOf({ spec }: MemberCluster) {
    const key = `${this.namespace}/${spec.kubeconfigSecret}`;
    const secret = this.secrets.get(key);
    const encoded = secret?.data?.[MEMBER_KUBECONFIG_KEY];
    return {
      place: `the Secret ${key}`,
      hasSecret: secret !== undefined,
      text: encoded && Buffer.from(encoded, 'base64').toString(),
    };
  }
}
