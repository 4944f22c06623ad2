// An update requeues a job once. It stores that it will, marks the nodes that it has yet to reach, and then asks.
import { REQUEUE_ANNOTATION, type AppWrapper } from '../../appwrapper/api';
import type { Wrapper } from '../../appwrapper/model';
import { digest, keyOf } from '../../kube';
import { rolloutDigest } from '../../placement';
import type { Requeued } from '../api/busySchemas';
import type { Observed } from '../fleet/observe';
import type { Task } from '../replicaSet/planRevision';
import { markOf, outdatedNodes } from './outdatedNodes';

/** Keeps the status small. The oldest are the likeliest to run on updated nodes by now. */
const MOST_REMEMBERED = 2000;

/** A merge patch that sends a wrapper back to the queue, with no retry used. */
export interface RequeueRequest {
  wrapper: AppWrapper;
  patch: object;
}

/** A job is known by its name, since a hub sends it back as a new object. */
const entryOf = ({ object, uid, record }: Wrapper) => ({
  job: digest(keyOf(object)).toString(36),
  attempt: digest(`${uid}/${record.attempts}`).toString(36),
});

/** Whom the present update has requeued. It is over when the active revision has no node left to update. */
export function requeuedSoFar(
  { daemonSet }: Observed,
  { replicaSet, slots }: Task,
): Requeued | undefined {
  const { revisions, activeReplicaSet } = daemonSet.status ?? {};
  const { requeued } = replicaSet.status ?? {};
  const isOver =
    activeReplicaSet === replicaSet.metadata.name &&
    slots.every(({ content }) => content !== 'outdated');
  return !isOver && requeued?.revision === revisions?.at(-1)?.number
    ? requeued
    : undefined;
}

/** Returns the way to ask whether a wrapper runs again after this update has requeued it. */
export function wasRequeued(requeued: Requeued | undefined) {
  const attempts = new Map(
    requeued?.jobs.map(each => [each.job, each.attempt]),
  );
  return (wrapper: Wrapper): boolean => {
    if (attempts.size === 0) return false;
    const { job, attempt } = entryOf(wrapper);
    return (attempts.get(job) ?? attempt) !== attempt;
  };
}

export function withRequeued(
  { daemonSet }: Observed,
  earlier: Requeued | undefined,
  wrappers: Wrapper[],
): Requeued | undefined {
  const revision = daemonSet.status?.revisions?.at(-1)?.number;
  if (wrappers.length === 0 || revision === undefined) return earlier;
  const entries = [...(earlier?.jobs ?? []), ...wrappers.map(entryOf)];
  const jobs = [...new Map(entries.map(each => [each.job, each])).values()];
  return { revision, jobs: jobs.slice(-MOST_REMEMBERED) };
}

/** One request for each attempt, however many nodes and roll-outs it stands in the way of. */
export function requeueRequests(
  observed: Observed,
  wrappers: Wrapper[],
): RequeueRequest[] {
  if (wrappers.length === 0) return [];
  const { daemonSet } = observed;
  const [key, value] = markOf(daemonSet);
  const isMarked = outdatedNodes(observed).every(
    ({ metadata }) => metadata.labels?.[key] === value,
  );
  if (!isMarked) return [];
  return [...new Set(wrappers)].flatMap(({ object, record, ...wrapper }) => {
    const { resourceVersion, annotations: stored } = object.metadata;
    const request = `${resourceVersion} by roll-out ${rolloutDigest(keyOf(daemonSet))}`;
    const mustAsk = !wrapper.requeueRequested && record.phase === 'Running';
    // One that another roll-out has sent back keeps off our nodes too.
    if (!mustAsk && stored?.[key] === value) return [];
    const annotations = {
      [key]: value,
      ...(mustAsk && { [REQUEUE_ANNOTATION]: request }),
    };
    return {
      wrapper: object,
      patch: { metadata: { resourceVersion, annotations } },
    };
  });
}
