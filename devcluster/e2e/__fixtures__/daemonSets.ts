import { podTemplate } from './wrappers';

/** A DaemonSet whose pods never get a node, as in the moment after a node has joined. */
export function unstartedDaemonSet(name, cpu) {
  const labels = { app: name };
  const { spec } = podTemplate({
    cpu,
    restartPolicy: 'Always',
    schedulerName: 'none',
  });
  return {
    apiVersion: 'apps/v1',
    kind: 'DaemonSet',
    metadata: { name, namespace: 'default' },
    spec: {
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec },
    },
  };
}
