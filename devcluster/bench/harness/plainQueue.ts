// A queue of GPU jobs that shares no code with the scheduler, and whose scheduler packs pods.

export interface PlainJob {
  submitAt: number;
  runTime: number;
  pods: number;
  /** Of each pod. */
  gpus: number;
}

/** When each job starts. `free` has each node's GPUs, and the jobs are in order of submission. */
export function startsWhenPacked(
  jobs: PlainJob[],
  free: number[],
  isStrict: boolean,
): Map<PlainJob, number> {
  const starts = new Map<PlainJob, number>();
  let running: { endsAt: number; gpus: number; nodes: number[] }[] = [];
  let line: PlainJob[] = [];

  function start(job: PlainJob, now: number): boolean {
    const { pods, gpus, runTime } = job;
    const nodes = [...free.keys()]
      .filter(node => free[node] >= gpus)
      .sort((a, b) => free[a] - free[b])
      .slice(0, pods);
    if (nodes.length < pods) return false;
    for (const node of nodes) free[node] -= gpus;
    running.push({ endsAt: now + runTime, gpus, nodes });
    starts.set(job, now);
    return true;
  }

  for (let next = 0; starts.size < jobs.length;) {
    const now = Math.min(
      jobs[next]?.submitAt ?? Infinity,
      ...running.map(({ endsAt }) => endsAt),
    );
    for (const { gpus, nodes } of running.filter(run => run.endsAt <= now))
      for (const node of nodes) free[node] += gpus;
    running = running.filter(({ endsAt }) => endsAt > now);
    while (jobs[next]?.submitAt <= now) line.push(jobs[next++]);
    const misfits = new Set<number>();
    for (const job of line) {
      const size = job.pods * job.gpus;
      if (misfits.has(size) || start(job, now)) continue;
      if (isStrict) break;
      misfits.add(size);
    }
    line = line.filter(job => !starts.has(job));
  }
  return starts;
}
