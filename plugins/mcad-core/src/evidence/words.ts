import type { ContainerEnd, KeptLogSpec } from './api';

/** How a container ended, such as `OOMKilled (exit code 137)` or `exit code 1`. */
export function describeExit({ reason, exitCode }: ContainerEnd): string {
  if (exitCode === undefined) return reason ?? 'still running';
  const code = `exit code ${exitCode}`;
  const saysMore = reason && !['Error', 'Completed'].includes(reason);
  return saysMore ? `${reason} (${code})` : code;
}

/** How, which and where, with the cause first since a table may cut the rest off. */
export function describeContainerEnd(end: ContainerEnd): string {
  const where = end.node ? ` on ${end.node}` : '';
  return `${describeExit(end)} in container "${end.container}" of pod "${end.pod}"${where}`;
}

/** Whose log it is, and what became of that container, as a sentence. */
export function describeKeptLog(log: KeptLogSpec): string {
  const { cause, pod, container, node, exitCode, run } = log;
  if (cause === 'Reported') return `The ${container} of "${pod}".`;
  const which = `Container "${container}" of pod "${pod}"${node ? ` on ${node}` : ''}`;
  const when = run ? ` in its run ${run + 1}` : '';
  if (cause === 'Failed')
    return `${which} failed${when}: ${describeExit(log)}.`;
  if (exitCode === 0) return `${which} ended with exit code 0.`;
  const fate = cause === 'Deleted' ? 'was deleted' : 'was stopped';
  const how =
    exitCode === undefined ? '' : `, and ended with ${describeExit(log)}`;
  return `${which} ${fate}${how}.`;
}

/** The latest of these failures, if the kubelet names a cause that no log shows, such as `OOMKilled`. */
export function silentFailure(
  failures: readonly ContainerEnd[] = [],
): ContainerEnd | undefined {
  const end = failures.at(-1);
  return end?.reason && end.reason !== 'Error' ? end : undefined;
}
