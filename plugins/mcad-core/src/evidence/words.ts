import type { ContainerEnd } from './api';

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
