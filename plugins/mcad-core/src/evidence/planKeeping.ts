// Which logs an owner keeps. However its pods crash, they are few, and seldom replaced.
import {
  apiVersionOf,
  digest,
  type KubeObject,
  type Manifest,
  type ResourceType,
} from '../kube';
import {
  KEPT_BYTES,
  KEPT_LOG_LABELS,
  KEPT_LOGS,
  KEPT_MESSAGE_BYTES,
  type KeptLogSpec,
} from './api';
import type { ContainerRun } from './containerRuns';

/** For each attempt and cause. One more place is for the latest. */
const FIRST_KEPT = { Failed: 3, Reported: 1, Deleted: 2, Stopped: 2 };
const ATTEMPTS_KEPT = 10;
/** What ends within this of another is taken to follow from it. */
export const BURST_MS = 60_000;
const LONGEST_PREFIX = 200;

/** Annotation that mcad sets on a KeptLog: `CAUSE TIME [running]`, since the controller caches only metadata. */
const SUMMARY = 'mcad.dev/kept';

/** Whose logs they are. */
export interface LogOwner {
  type: ResourceType;
  object: KubeObject;
  /** An owner that has only one try gives 1. */
  attempt: number;
}

/** What `planKeeping` knows of a log that is kept, or about to be. */
export interface HeldLog {
  name: string;
  attempt: number;
  cause: string;
  time: number;
  /** It was read while its container ran, so its true end is missing. */
  isOpen: boolean;
}

/** The same run always gets the same name, so a restart keeps nothing twice. */
function nameOf({ object, attempt }: LogOwner, run: ContainerRun): string {
  const { name, uid } = object.metadata;
  const prefix = name.slice(0, LONGEST_PREFIX).replace(/[.-]+$/, '');
  const identity = [uid, run.podUid, run.end.container, run.run].join('/');
  return `${prefix}-${attempt}-${digest(identity).toString(36)}`;
}

function toHeld(owner: LogOwner, run: ContainerRun): HeldLog {
  const { cause, end } = run;
  return {
    name: nameOf(owner, run),
    attempt: owner.attempt,
    cause,
    time: Date.parse(end.time),
    isOpen:
      ['Deleted', 'Stopped'].includes(cause) && end.exitCode === undefined,
  };
}

/** Reads the metadata of a KeptLog. */
export function heldLogOf({ metadata }: KubeObject): HeldLog {
  const summary = metadata.annotations?.[SUMMARY] ?? '';
  const [cause = '', time = '', running] = summary.split(' ');
  return {
    name: metadata.name,
    attempt: Number(metadata.labels?.[KEPT_LOG_LABELS.attempt]),
    cause,
    time: Date.parse(time),
    isOpen: running !== undefined,
  };
}

const peersOf = (held: readonly HeldLog[], { attempt, cause }: HeldLog) =>
  held
    .filter(each => each.attempt === attempt && each.cause === cause)
    .sort((a, b) => a.time - b.time);

const firstKept = ({ cause }: HeldLog) =>
  FIRST_KEPT[cause as KeptLogSpec['cause']] ?? 0;

/** One that ended before all others may be reported after them. */
function isWanted(held: readonly HeldLog[], log: HeldLog): boolean {
  const same = held.find(({ name }) => name === log.name);
  if (same) return same.isOpen && !log.isOpen;
  const times = peersOf(held, log).map(({ time }) => time);
  return (
    times.length < firstKept(log) ||
    (log.cause === 'Failed' && log.time < Math.min(...times)) ||
    log.time >= Math.max(...times) + BURST_MS
  );
}

/** Those of these runs whose logs are to be read and stored, given what their owner has. */
export function planKeeping(
  owner: LogOwner,
  runs: readonly ContainerRun[],
  held: readonly HeldLog[],
): { run: ContainerRun; log: HeldLog }[] {
  const all = [...held];
  return runs.flatMap(run => {
    const log = toHeld(owner, run);
    if (!isWanted(all, log)) return [];
    const cause = all.find(({ name }) => name === log.name)?.cause ?? run.cause;
    all.push(log);
    return { run: { ...run, cause } as ContainerRun, log: { ...log, cause } };
  });
}

/** Those of an owner's logs that later ones have displaced. */
export function surplusLogs(held: readonly HeldLog[]): HeldLog[] {
  const attempts = [...new Set(held.map(({ attempt }) => attempt))]
    .sort((a, b) => b - a)
    .slice(0, ATTEMPTS_KEPT);
  return held.filter(
    log =>
      !attempts.includes(log.attempt) ||
      peersOf(held, log).slice(firstKept(log), -1).includes(log),
  );
}

/** The end of a text, from the start of a line where there is one. */
export function lastBytes(text: string, most = KEPT_BYTES): string {
  const bytes = new TextEncoder().encode(text);
  if (bytes.length <= most) return text.toWellFormed();
  const end = new TextDecoder().decode(bytes.subarray(-most));
  return end.replace(/^[^\r\n]*[\r\n]+(?=[^\r\n])|^\uFFFD+/, '');
}

/** The object that stores a run's log. Garbage collection removes it with its owner. */
export function keptLogManifest(
  owner: LogOwner,
  run: ContainerRun,
  read: Pick<KeptLogSpec, 'text' | 'problem'>,
): Manifest {
  const { type, object, attempt } = owner;
  const { name, namespace, uid } = object.metadata;
  const { cause, end, terminationMessage: message } = run;
  const log = toHeld(owner, run);
  const apiVersion = apiVersionOf(type);
  return {
    apiVersion: apiVersionOf(KEPT_LOGS),
    kind: KEPT_LOGS.kind,
    metadata: {
      name: log.name,
      namespace,
      labels: {
        [KEPT_LOG_LABELS.owner]: uid,
        [KEPT_LOG_LABELS.attempt]: String(attempt),
      },
      annotations: {
        [SUMMARY]: `${cause} ${end.time}${log.isOpen ? ' running' : ''}`,
      },
      ownerReferences: [
        { apiVersion, kind: type.kind, name, uid, controller: true },
      ],
    },
    spec: {
      attempt,
      cause,
      ...end,
      run: run.run,
      ...read,
      terminationMessage: message && lastBytes(message, KEPT_MESSAGE_BYTES),
    },
  };
}
