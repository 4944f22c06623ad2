// The hub's account on a member, and the Secret on the hub that holds its kubeconfig.
import {
  clusterType,
  digest,
  MEMBER_KUBECONFIG_KEY,
  namespacedType,
  type KubeObject,
  type Manifest,
  type ResourceType,
} from '@mcad/core';
import {
  NAMESPACES,
  SECRETS,
  type Connection,
  type KubeClient,
} from '@mcad/kube';
import type { ChangeWriter } from './ChangeWriter';
import { HUB_ACCOUNT_LABEL } from './hubAccount';

const RBAC = 'rbac.authorization.k8s.io/v1';
const SERVICE_ACCOUNTS = namespacedType(
  'v1',
  'ServiceAccount',
  'serviceaccounts',
);

/** The kinds that an account is made of. Its token is the first to go. */
export const ACCOUNT_TYPES: Record<string, ResourceType> = {
  Secret: SECRETS,
  RoleBinding: namespacedType(RBAC, 'RoleBinding', 'rolebindings'),
  ClusterRoleBinding: clusterType(
    RBAC,
    'ClusterRoleBinding',
    'clusterrolebindings',
  ),
  ClusterRole: clusterType(RBAC, 'ClusterRole', 'clusterroles'),
  ServiceAccount: SERVICE_ACCOUNTS,
};

/** Annotation that mcad sets on its own installation: on a member's Secret, the `--member-server` that a renewal keeps. */
export const SERVER_ANNOTATION = 'mcad.dev/member-server';

/** Keeps an account's name short enough for a label. */
const LONGEST_STEM = 40;

/** What tells one cluster from another, whatever its address. */
export async function clusterIdOf(client: KubeClient): Promise<string> {
  return (await client.get(NAMESPACES, { name: 'kube-system' })).metadata.uid;
}

/** It follows from the hub and the member's name, so two hubs can share a member. */
export function accountName(hubId: string, member: string): string {
  const mark = digest(`${hubId}/${member}`).toString(16).padStart(8, '0');
  const stem = member.slice(0, LONGEST_STEM).replaceAll('.', '-');
  return `mcad-hub-${stem}-${mark}`;
}

export const secretName = (member: string) => `mcad-member-${member}`;

const accountSelector = (account: string) => `${HUB_ACCOUNT_LABEL}=${account}`;

/** Deletes all that carries an account's label, but for `kept`. */
export async function pruneAccount(
  changes: ChangeWriter,
  account: string,
  kept: Manifest[] = [],
): Promise<void> {
  const labelSelector = accountSelector(account);
  const isKept = (kind: string, { metadata }: KubeObject) =>
    kept.some(
      each =>
        each.kind === kind &&
        each.metadata?.name === metadata.name &&
        each.metadata.namespace === metadata.namespace,
    );
  for (const type of Object.values(ACCOUNT_TYPES)) {
    const { items } = await changes.client.list(type, { labelSelector });
    for (const each of items) {
      if (!isKept(type.kind, each)) await changes.delete(type, each);
    }
  }
}

const base64 = (text: string) => Buffer.from(text).toString('base64');

/** The `data` of the hub's Secret. Of the caller's connection it takes only where the server is, and how to know it. */
export function secretData(
  { server, trust = {} }: Pick<Connection, 'server' | 'trust'>,
  token: string,
): Record<string, string> {
  const name = 'member';
  const cluster = {
    server,
    'certificate-authority-data': trust.ca && base64(trust.ca),
    'tls-server-name': trust.serverName,
    'insecure-skip-tls-verify': trust.insecure,
  };
  const kubeconfig = {
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name, cluster }],
    users: [{ name, user: { token } }],
    contexts: [{ name, context: { cluster: name, user: name } }],
    'current-context': name,
  };
  return { [MEMBER_KUBECONFIG_KEY]: base64(JSON.stringify(kubeconfig)) };
}
