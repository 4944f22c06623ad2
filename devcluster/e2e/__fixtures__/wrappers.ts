// Small builders, so that a test shows only what it is about.

/** Without `seconds`, its container runs until it is deleted. */
export function podTemplate({
  gpus = 0,
  cpu = undefined,
  seconds = undefined,
  annotations = undefined,
  ...spec
} = {}) {
  const container = {
    name: 'main',
    image: 'example.test/work:1',
    command: seconds === undefined ? ['work'] : ['sleep', String(seconds)],
    resources: {
      requests: { cpu },
      limits: gpus ? { 'nvidia.com/gpu': gpus } : undefined,
    },
  };
  return {
    metadata: { annotations },
    spec: { restartPolicy: 'Never', containers: [container], ...spec },
  };
}

export function job(name, { pods = 1, jobSpec = {}, ...pod } = {}) {
  return {
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: { name },
    spec: {
      parallelism: pods,
      completions: pods,
      backoffLimit: 0,
      template: podTemplate(pod),
      ...jobSpec,
    },
  };
}

export function barePod(name, options = {}) {
  const { metadata, spec } = podTemplate(options);
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { ...metadata, name },
    spec,
  };
}

export function deployment(name, { pods = 1, ...pod } = {}) {
  const { metadata, spec } = podTemplate({ ...pod, restartPolicy: 'Always' });
  const labels = { app: name };
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name },
    spec: {
      replicas: pods,
      selector: { matchLabels: labels },
      template: { metadata: { ...metadata, labels }, spec },
    },
  };
}

export const configMap = name => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name },
  data: { from: 'wrapper' },
});

/** An item is a manifest, or a whole entry of `GenericItems`. */
export function wrapper(name, items, { namespace = 'default', ...spec } = {}) {
  const GenericItems = items.map(item =>
    item.kind ? { generictemplate: item } : item,
  );
  return {
    apiVersion: 'workload.codeflare.dev/v1beta1',
    kind: 'AppWrapper',
    metadata: { name, namespace },
    spec: { resources: { GenericItems }, ...spec },
  };
}

export function v1beta2Wrapper(
  name,
  manifests,
  { namespace = 'default' } = {},
) {
  return {
    apiVersion: 'workload.codeflare.dev/v1beta2',
    kind: 'AppWrapper',
    metadata: { name, namespace },
    spec: { components: manifests.map(template => ({ template })) },
  };
}

/** A wrapper of one Job with the same name. */
export function wrappedJob(
  name,
  {
    namespace = 'default',
    priority = undefined,
    suspend = undefined,
    ...options
  } = {},
) {
  return wrapper(name, [job(name, options)], { namespace, priority, suspend });
}
