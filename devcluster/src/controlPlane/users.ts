/** The names under which the cluster's own parts appear in the audit log. */
export const USERS = {
  admin: 'admin',
  apiServer: 'system:apiserver',
  controllerManager: 'system:kube-controller-manager',
  scheduler: 'system:kube-scheduler',
  simulator: 'mcad:node-simulator',
} as const;

/** The group that the API server allows everything. */
export const MASTERS = 'system:masters';
