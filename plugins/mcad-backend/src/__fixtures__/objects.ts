export const meta = (key: string, more = {}) => {
  const [namespace, name] = key.split('/');
  return {
    namespace,
    name,
    uid: `uid-${name}`,
    resourceVersion: '1',
    creationTimestamp: '2026-03-01T11:00:00Z',
    ...more,
  };
};

export const podSpec = (env: object[] = []) => ({
  containers: [{ name: 'main', image: 'work:1', env }],
});

/** A wrapper of one Pod. `key` is `namespace/name`. */
export function wrapper(
  key: string,
  { metadata = {}, status, env, ...spec }: any = {},
): any {
  const generictemplate = {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'work' },
    spec: podSpec(env),
  };
  return {
    metadata: meta(key, metadata),
    spec: { resources: { GenericItems: [{ generictemplate }] }, ...spec },
    status,
  };
}

export const RUNNING = {
  state: 'Running',
  queuejobstate: 'Running',
  mcad: { phase: 'Running', attempts: 1 },
};

export const failed = (
  message: string,
  finishedAt = '2026-03-01T12:00:00Z',
) => ({
  state: 'Failed',
  mcad: {
    phase: 'Finished',
    attempts: 1,
    finishedAt,
    ending: { result: 'Failed', reason: 'ItemRefused', message },
  },
});
