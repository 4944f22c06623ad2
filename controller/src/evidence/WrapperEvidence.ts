// Keeps the logs of wrappers' containers. Operators delete pods within moments of a failure, so
// this acts on the pod's own event, and does not wait for the wrapper's turn.
import {
  failedRuns,
  otherRuns,
  readWrapper,
  attemptRuns,
  stopsPods,
  tellingFailures,
  typeOfWrapper,
  wrapperKeyOfPod,
  type LogOwner,
  type Pod,
  type Wrapper,
  type WrapperObservation,
  type WrapperStep,
} from '@mcad/core';
import type { QueueCaches } from '../queue/caches/queueCaches';
import { wrapperKey } from '../queue/wrapperKey';
import type { LogKeeper } from './LogKeeper';

const ownerOf = ({ object, record }: Wrapper): LogOwner => ({
  type: typeOfWrapper(object),
  object,
  attempt: record.attempts ?? 1,
});

const hasPodsHere = ({ foreign, record }: Wrapper) =>
  !foreign && !record.placement && record.phase !== 'Queued';

export class WrapperEvidence {
  /** The failed pod may be gone before its wrapper's status is written. By the wrapper's UID. */
  private readonly failures = new Map<
    string,
    { attempt?: number; ends?: WrapperObservation['failures'] }
  >();

  constructor(
    private readonly caches: Pick<QueueCaches, 'pods' | 'wrappers'>,
    private readonly logs: LogKeeper,
    private readonly wake: (key: string) => void,
  ) {}

  /** Returns the way to unsubscribe. */
  subscribe(): () => void {
    const undo = [
      this.caches.pods.onChange((was, is) => this.onPod(was, is)),
      this.caches.wrappers.onChange((was, is) => {
        if (was && was.metadata.uid !== is?.metadata.uid)
          this.failures.delete(was.metadata.uid);
      }),
    ];
    return () => undo.forEach(unsubscribe => unsubscribe());
  }

  /** The failures that have been seen in its present attempt. */
  failuresOf({ uid, record }: Wrapper): WrapperObservation['failures'] {
    const { attempt, ends } = this.failures.get(uid) ?? {};
    return attempt === record.attempts ? ends : undefined;
  }

  /** Starts to keep what is due. If the step must wait for that, gives until when at most. */
  holdsBack(seen: WrapperObservation, step: WrapperStep): number | undefined {
    const { wrapper } = seen;
    if (!hasPodsHere(wrapper)) return undefined;
    const keeping = this.logs.keep(ownerOf(wrapper), attemptRuns(seen, step));
    if (!keeping || !stopsPods(wrapper, step)) return undefined;
    void keeping.done.then(() => this.wake(wrapperKey(wrapper.object)));
    return keeping.until;
  }

  private onPod(previous?: Pod, current?: Pod): void {
    const pod = current ?? previous;
    const podKey = pod && wrapperKeyOfPod(pod);
    if (!podKey) return;
    const failed = failedRuns([pod]);
    const isLeaving = pod.metadata.deletionTimestamp;
    if (!failed.length && !isLeaving) return;
    const owners = this.caches.wrappers.ownersOf(podKey).map(readWrapper);
    for (const wrapper of owners.filter(hasPodsHere)) {
      const { uid, object, record } = wrapper;
      const isHistory = record.phase === 'Finished' && isLeaving;
      if (isHistory) continue;
      const owner = ownerOf(wrapper);
      const ends = tellingFailures([
        ...(this.failuresOf(wrapper) ?? []),
        ...failed.map(({ end }) => end),
      ]);
      if (ends) this.failures.set(uid, { attempt: record.attempts, ends });
      this.logs.keep(owner, failed);
      if (!isLeaving || !current) continue;
      this.logs.complete(owner, otherRuns([pod], 'Stopped', Date.now()));
      if (record.phase === 'Running' && !previous?.metadata.deletionTimestamp)
        this.wake(wrapperKey(object));
    }
  }
}
