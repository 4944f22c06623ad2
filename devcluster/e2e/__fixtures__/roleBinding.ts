const RBAC = 'rbac.authorization.k8s.io';

/** Gives a user, or a group, a ClusterRole in one namespace. */
export function roleBinding(name, role, namespace, kind = 'User') {
  return {
    apiVersion: `${RBAC}/v1`,
    kind: 'RoleBinding',
    metadata: { name, namespace },
    roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name: role },
    subjects: [{ kind, name }],
  };
}
