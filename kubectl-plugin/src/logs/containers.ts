import type { Pod } from '@mcad/core';
import { UsageError } from '../cli/UsageError';

const containerNames = (pods: Pod[]) =>
  pods
    .flatMap(({ spec }) => [...(spec.initContainers ?? []), ...spec.containers])
    .map(({ name }) => name);

/** Whether these pods have only one log between them, whose lines then need no prefix. */
export function isOneLog(pods: Pod[], container?: string): boolean {
  const names = containerNames(pods);
  return names.filter(name => name === (container ?? name)).length === 1;
}

export function refuseUnknown(container: string | undefined, pods: Pod[]) {
  const names = new Set(containerNames(pods));
  if (!container || !names.size || names.has(container)) return;
  throw new UsageError(
    `no pod has a container "${container}". There are: ${[...names].join(', ')}`,
  );
}

/** Why there was no log to read. */
export function whyNone(pods: Pod[], previous: boolean): string {
  if (!pods.length) {
    return 'There are no pods: they are yet to come, or have been removed. "kubectl mcad describe" says which.';
  }
  return `No container has ${previous ? 'restarted' : 'started yet'}.`;
}
