import type { Container, PodSpec } from '@mcad/core/testing';

/** What a test says about its pods. */
export interface PodOptions extends Partial<PodSpec> {
  script?: string;
  requests?: Record<string, string | number>;
  annotations?: Record<string, string>;
}

export function container(name: string, script?: string): Container {
  return {
    name,
    image: 'busybox',
    ...(script && { command: ['sh', '-c', script] }),
  };
}

function template(name: string, options: PodOptions) {
  const { script, requests, annotations, ...spec } = options;
  const resources = { limits: requests };
  return {
    metadata: { labels: { app: name }, annotations },
    spec: {
      containers: [{ ...container('main', script), resources }],
      ...spec,
    },
  };
}

export function pod(name: string, options: PodOptions = {}) {
  const { metadata, spec } = template(name, options);
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name, ...metadata },
    spec,
  };
}

export function job(name: string, options: PodOptions, spec: object = {}) {
  return {
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: { name },
    spec: {
      backoffLimit: 0,
      template: template(name, { restartPolicy: 'Never', ...options }),
      ...spec,
    },
  };
}

export function deployment(name: string, replicas: number) {
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name },
    spec: {
      replicas,
      selector: { matchLabels: { app: name } },
      template: template(name, {}),
    },
  };
}
