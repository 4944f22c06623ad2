import { describeContainerEnd, type AppWrapper, type Pod } from '@mcad/core';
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

/** The pods that are left may not hold the log that explains a failure. */
export function keptHints(wrappers: AppWrapper[], pods: Pod[]): string[] {
  const names = new Set(pods.map(({ metadata }) => metadata.name));
  return wrappers.flatMap(({ status }) => {
    const { failures: [first] = [], attempts } = status?.mcad ?? {};
    return first && names.size && !names.has(first.pod)
      ? `The pod that failed first is gone: ${describeContainerEnd(first)}. For its last lines, add --attempt ${attempts}.`
      : [];
  });
}
