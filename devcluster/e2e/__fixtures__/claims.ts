// A claim binds to the volume of its own name.

export const claim = (name, storage = '1Gi') => ({
  apiVersion: 'v1',
  kind: 'PersistentVolumeClaim',
  metadata: { name },
  spec: {
    accessModes: ['ReadWriteOnce'],
    resources: { requests: { storage } },
    storageClassName: '',
    volumeName: name || undefined,
  },
});

/** With `node`, only that node can reach it. */
export function localVolume(name, node?) {
  const matchExpressions = [
    { key: 'kubernetes.io/hostname', operator: 'In', values: [node] },
  ];
  return {
    apiVersion: 'v1',
    kind: 'PersistentVolume',
    metadata: { name },
    spec: {
      accessModes: ['ReadWriteOnce'],
      capacity: { storage: '1Gi' },
      hostPath: { path: `/data/${name}` },
      nodeAffinity: node && {
        required: { nodeSelectorTerms: [{ matchExpressions }] },
      },
    },
  };
}

export const mounting = claimName => ({
  volumes: [{ name: 'data', persistentVolumeClaim: { claimName } }],
});
