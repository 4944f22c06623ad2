import { toTimestamp } from '../../kube';
import type { BusyNode } from '../busy/findBusyNodes';
import { orderBy } from '../ordering';
import type { RolloutStrategy } from '../strategy';

/** A job that runs now, and that an update would send back to the queue. */
export interface JobToRequeue {
  namespace: string;
  name: string;
  /** Those of its nodes that are to be updated. */
  nodes: string[];
  /** When it should end, if that is known. */
  until?: string;
}

/** The jobs that are not expected to end within `maxWait`. One whose turn comes late may still end first. */
export function jobsToRequeue(
  { busyNodes }: RolloutStrategy,
  busy: ReadonlyMap<string, BusyNode>,
  now: number,
): JobToRequeue[] {
  if (!busyNodes?.requeues) return [];
  const jobs = new Map<string, JobToRequeue>();
  for (const [node, { wrappers, endOf }] of orderBy([...busy], ([name]) => [
    name,
  ])) {
    for (const wrapper of wrappers) {
      const { uid, namespace, name } = wrapper;
      const end = endOf(wrapper);
      if (end !== undefined && end <= now + busyNodes.maxWait) continue;
      const until = end === undefined ? undefined : toTimestamp(end);
      const job = jobs.get(uid) ?? { namespace, name, nodes: [], until };
      jobs.set(uid, job);
      job.nodes.push(node);
    }
  }
  return orderBy([...jobs.values()], job => [job.namespace, job.name]);
}
