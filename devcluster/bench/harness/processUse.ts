// What a process has used, from Linux's /proc.
import { readFileSync } from 'node:fs';

export const MS_PER_TICK = 10;

export function processStat(pid: number) {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  const fields = stat
    .slice(stat.lastIndexOf(')') + 2)
    .split(' ')
    .map(Number);
  return { parent: fields[1], cpuMs: (fields[11] + fields[12]) * MS_PER_TICK };
}

/** User and system time of all its threads. */
export const cpuMs = (pid: number) => processStat(pid).cpuMs;

/** The most resident memory that it has had, in millions of bytes. */
export function peakMegabytes(pid: number): number {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  return (Number(/VmHWM:\s*(\d+)/.exec(status)?.[1]) * 1024) / 1e6;
}
