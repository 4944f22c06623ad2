import {
  controllerOf,
  hasPodEnded,
  jobPodEnd,
  wrapperKeyOfPod,
  type Pod,
} from '@mcad/core';
import type { WatchCache } from '@mcad/kube';

/** Far more than end between two writes of the counts. */
const MOST_ENDS = 20_000;

type JobEnd = NonNullable<ReturnType<typeof jobPodEnd>>;

/** The job that a pod is part of: its wrapper, or else its Job. */
function jobOf(pod: Pod): string | undefined {
  const owner = controllerOf(pod);
  return (
    wrapperKeyOfPod(pod) ?? (owner?.kind === 'Job' ? owner.uid : undefined)
  );
}

/** Notes how jobs' pods end, since a failed job's pods may be gone before the next reconcile. */
export class JobEnds {
  private readonly ends = new Map<string, JobEnd>();
  private readonly running = new Map<string, Set<string>>();
  readonly close: () => void;

  constructor(pods: WatchCache<Pod>, onEnd: () => void) {
    const found = pods.list().flatMap(pod => this.note(pod) ?? []);
    // Oldest first, which is the order in which they are forgotten.
    found.sort((a, b) => a.endedAt - b.endedAt).forEach(end => this.keep(end));
    this.close = pods.onChange((was, is) => {
      if (was) this.release(was);
      const end = is && this.note(is);
      if (!end || this.ends.has(end.pod)) return;
      this.keep(end);
      onEnd();
    });
  }

  get jobEnds(): JobEnd[] {
    return [...this.ends.values()];
  }

  readonly isJobRunning = (job: string) => this.running.has(job);

  private note(pod: Pod): JobEnd | undefined {
    const job = jobOf(pod);
    if (!job) return undefined;
    if (hasPodEnded(pod)) return jobPodEnd(pod, job, Date.now());
    const uids = this.running.get(job) ?? new Set<string>();
    this.running.set(job, uids.add(pod.metadata.uid));
    return undefined;
  }

  private release(pod: Pod): void {
    const job = jobOf(pod) ?? '';
    const uids = this.running.get(job);
    uids?.delete(pod.metadata.uid);
    if (uids?.size === 0) this.running.delete(job);
  }

  private keep(end: JobEnd): void {
    this.ends.set(end.pod, end);
    const [oldest = ''] = this.ends.keys();
    if (this.ends.size > MOST_ENDS) this.ends.delete(oldest);
  }
}
