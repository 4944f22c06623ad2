import type { KubeObject } from '@mcad/core';

/** Whether it names a queue of Kueue's, which then suspends and releases it. */
export const isKueues = ({ metadata }: KubeObject) =>
  Boolean(metadata.labels?.['kueue.x-k8s.io/queue-name']);
