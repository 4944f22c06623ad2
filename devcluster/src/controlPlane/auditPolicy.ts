import { USERS } from './users';

const OWN_PARTS = [USERS.controllerManager, USERS.scheduler, USERS.simulator];

/** Records every request but the cluster's own housekeeping. */
export const AUDIT_POLICY = {
  apiVersion: 'audit.k8s.io/v1',
  kind: 'Policy',
  omitStages: ['RequestReceived'],
  rules: [
    { level: 'None', users: [USERS.apiServer] },
    { level: 'None', users: OWN_PARTS, verbs: ['get', 'list', 'watch'] },
    {
      level: 'None',
      users: OWN_PARTS,
      resources: [{ group: 'coordination.k8s.io', resources: ['leases'] }],
    },
    { level: 'Metadata' },
  ],
};
