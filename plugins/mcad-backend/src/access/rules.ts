import type { PermissionsRegistryService } from '@backstage/backend-plugin-api';
import {
  createConditionExports,
  createPermissionResourceRef,
  createPermissionRule,
  type PermissionRuleset,
} from '@backstage/plugin-permission-node';
import {
  MCAD_PLUGIN_ID,
  MCAD_RESOURCE_TYPE,
  mcadPermissions,
} from '@mcad/common';
import { z } from 'zod';
import type { Owners } from './Owners';

/** What a permission is about: a namespace in a cluster, or the cluster itself. */
export interface Scope {
  cluster: string;
  namespace?: string;
  /** The groups that `mcad.owners` gives the namespace, as lower-case entity references. */
  owners: string[];
}

/** The namespaces that a condition names. Rows are in memory, so it takes no other query. */
export type ScopeQuery = { namespaces?: string[] };

/** For a module that adds permission rules of its own. */
export const mcadResourceRef = createPermissionResourceRef<
  Scope,
  ScopeQuery
>().with({
  pluginId: MCAD_PLUGIN_ID,
  resourceType: MCAD_RESOURCE_TYPE,
});

const rules = {
  inCluster: createPermissionRule({
    name: 'IN_CLUSTER',
    description: 'Allow what is in one of these clusters',
    resourceRef: mcadResourceRef,
    paramsSchema: z.object({
      clusters: z.array(z.string()).describe('Names of clusters'),
    }),
    apply: ({ cluster }, { clusters }) => clusters.includes(cluster),
    toQuery: () => ({}),
  }),
  inNamespace: createPermissionRule({
    name: 'IN_NAMESPACE',
    description: 'Allow what is in one of these Kubernetes namespaces',
    resourceRef: mcadResourceRef,
    paramsSchema: z.object({
      namespaces: z.array(z.string()).describe('Names of namespaces'),
    }),
    apply: ({ namespace }, { namespaces }) =>
      namespace !== undefined && namespaces.includes(namespace),
    toQuery: ({ namespaces }) => ({ namespaces }),
  }),
  isOwner: createPermissionRule({
    name: 'IS_OWNER',
    description:
      'Allow what is in a namespace that mcad.owners gives to one of these groups',
    resourceRef: mcadResourceRef,
    paramsSchema: z.object({
      claims: z
        .array(z.string())
        .describe("Entity references, such as a user's ownershipEntityRefs"),
    }),
    apply: ({ owners }, { claims }) =>
      claims.some(claim => owners.includes(claim.toLowerCase())),
    toQuery: () => ({}),
  }),
};

const exported = createConditionExports({
  resourceRef: mcadResourceRef,
  rules,
});

/** The conditions for a permission policy: `inCluster`, `inNamespace` and `isOwner`. */
export const mcadConditions = exported.conditions;

/** Makes a policy's answer from one of mcad's permissions and {@link mcadConditions}. */
export const createMcadConditionalDecision = exported.createConditionalDecision;

/** A cluster, or a namespace with its owners. */
export function scopeOf(
  owners: Owners,
  cluster: string,
  namespace?: string,
): Scope {
  return {
    cluster,
    namespace,
    owners: namespace ? owners.of(cluster, namespace) : [],
  };
}

/** Tells Backstage of the permissions and rules. A resource reference is `cluster/namespace`. */
export function registerPermissions(
  registry: PermissionsRegistryService,
  owners: Owners,
): PermissionRuleset<Scope, ScopeQuery> {
  registry.addResourceType({
    resourceRef: mcadResourceRef,
    permissions: mcadPermissions,
    rules: Object.values(rules),
    getResources: async references =>
      references.map(reference => {
        const [, cluster, namespace] = /^(.+)\/([^/]+)$/.exec(reference) ?? [];
        return scopeOf(owners, cluster ?? reference, namespace);
      }),
  });
  return registry.getPermissionRuleset(mcadResourceRef);
}
