import { REQUEUE_ANNOTATION, type AppWrapper } from '../../appwrapper/api';
import type { Wrapper } from '../../appwrapper/model';
import { keyOf } from '../../kube';
import { rolloutDigest } from '../../placement';
import type { ExtendedDaemonSet } from '../api/kinds';

/** A merge patch that sends a wrapper back to the queue, with no retry used. */
export interface RequeueRequest {
  wrapper: AppWrapper;
  patch: object;
}

/** One request for each attempt, however many nodes and roll-outs it stands in the way of. */
export function requeueRequests(
  daemonSet: ExtendedDaemonSet,
  wrappers: Wrapper[],
): RequeueRequest[] {
  return [...new Set(wrappers)].flatMap(({ object, record, ...wrapper }) => {
    if (wrapper.requeueRequested || record.phase !== 'Running') return [];
    const { resourceVersion } = object.metadata;
    const value = `${resourceVersion} by roll-out ${rolloutDigest(keyOf(daemonSet))}`;
    const annotations = { [REQUEUE_ANNOTATION]: value };
    return {
      wrapper: object,
      patch: { metadata: { resourceVersion, annotations } },
    };
  });
}
