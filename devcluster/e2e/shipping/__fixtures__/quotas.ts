/** The tree `teams`, of one node that is owed this many GPUs. */
export const teamsTree = gpus => ({
  apiVersion: 'quota.codeflare.dev/v1alpha1',
  kind: 'QuotaSubtree',
  metadata: {
    name: 'teams',
    namespace: 'mcad-system',
    labels: { tree: 'teams' },
  },
  spec: {
    children: [
      { name: 'default', quotas: { requests: { 'nvidia.com/gpu': gpus } } },
    ],
  },
});
