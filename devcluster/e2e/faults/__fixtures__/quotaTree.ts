/** A node of the tree `teams`, with this many GPUs. */
export const quotaNode = (
  name,
  gpus,
  { hardLimit = false, namespaces = undefined } = {},
) => ({
  name,
  namespaces,
  quotas: { hardLimit, requests: { 'nvidia.com/gpu': Math.round(gpus) } },
});

export const subtree = (parent, children) => ({
  apiVersion: 'quota.codeflare.dev/v1alpha1',
  kind: 'QuotaSubtree',
  metadata: {
    name: `under-${parent ?? 'nothing'}`,
    namespace: 'mcad-system',
    labels: { tree: 'teams' },
  },
  spec: { parent, children },
});
