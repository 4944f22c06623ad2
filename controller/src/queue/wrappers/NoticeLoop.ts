// Tells a job's pods of the notice that its status records. It is a loop of its own, so that a
// pod that cannot be told never delays the end of the notice.
import {
  noticePatches,
  noticeRefused,
  podKeyOfWrapper,
  readWrapper,
  typeOfWrapper,
  type AppWrapper,
  type Pod,
} from '@mcad/core';
import { isApiError, PODS } from '@mcad/kube';
import type { Runtime } from '../../runtime/Component';
import { logFailure } from '../../runtime/logFailure';
import { WorkQueue } from '../../runtime/WorkQueue';
import type { QueueCaches } from '../caches/queueCaches';
import { wrapperKey } from '../wrapperKey';

const AT_ONCE = 16;

export class NoticeLoop {
  readonly queue: WorkQueue;

  constructor(
    private readonly runtime: Runtime,
    private readonly caches: QueueCaches,
  ) {
    this.queue = new WorkQueue({
      workers: { urgent: 4, routine: 1 },
      work: key => this.tell(key),
      onError: logFailure(runtime.log, 'notice'),
      brake: runtime.client.brake,
    });
  }

  /** It, or one of its pods, has changed. */
  note(object: AppWrapper): void {
    if (object.status?.mcad?.notice)
      this.queue.add(wrapperKey(object), 'urgent');
  }

  private async tell(key: string): Promise<undefined> {
    const { wrappers, pods } = this.caches;
    const object = wrappers.get(key);
    if (!object) return;
    const wrapper = readWrapper(object);
    const patches = noticePatches(
      wrapper,
      pods.byIndex('wrapper', podKeyOfWrapper(wrapper)),
    );
    const errors: Error[] = [];
    for (let from = 0; from < patches.length; from += AT_ONCE) {
      const batch = patches.slice(from, from + AT_ONCE);
      await Promise.all(
        batch.map(each =>
          this.send(each).catch((error: Error) => errors.push(error)),
        ),
      );
    }
    const [error] = errors;
    if (isApiError(error, 'Invalid', 'Forbidden')) {
      this.runtime.events.record(
        typeOfWrapper(object),
        object,
        noticeRefused(error.message),
      );
    }
    if (error) throw error;
  }

  private async send({ pod, patch }: ReturnType<typeof noticePatches>[number]) {
    try {
      const told = await this.runtime.client.patch<Pod>(
        PODS,
        pod.metadata,
        patch,
      );
      this.caches.pods.noteWrite(told);
    } catch (error) {
      if (!isApiError(error, 'NotFound')) throw error;
    }
  }
}
