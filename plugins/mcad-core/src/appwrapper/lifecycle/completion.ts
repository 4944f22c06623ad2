// When an item is done, and which items speak for their wrapper.
import { hasPodEnded, type Pod } from '../../kube';
import type { RecordedItem, WrapperRecord } from '../api';
import {
  podsByItem,
  totalPods,
  type Item,
  type ItemObject,
  type ItemOutcome,
  type Wrapper,
} from '../model';

/** How a live item has ended, by its `completionstatus` or else by the rules of its kind. */
export function outcomeOf(
  item: Item,
  object: ItemObject,
): (ItemOutcome & Pick<RecordedItem, 'atWork'>) | undefined {
  const conditions = object.status?.conditions;
  const reached = (Array.isArray(conditions) ? conditions : []).find(
    ({ type, status }) =>
      status === 'True' &&
      item.keywords.some(keyword =>
        String(type).toLowerCase().includes(keyword),
      ),
  );
  const ended = item.adapter.outcome?.(object);
  if (!reached) return ended;
  const atWork = (item.adapter.outcome && !ended) || undefined;
  return { outcome: 'Succeeded', message: `reached ${reached.type}`, atWork };
}

/** Whether an item may yet make pods. A keyword stops neither a service nor a job. */
export function mayMakePods(item: Item, recorded?: RecordedItem): boolean {
  const isGone = recorded?.gone || recorded?.outcome === 'Deleted';
  if (item.podSets.length === 0 || isGone) return false;
  return (
    !recorded?.outcome ||
    !!recorded.atWork ||
    item.adapter.lifetime === 'service'
  );
}

export interface CompletionRule {
  /** `pods` ends quietly: its clients know no state after `Running`. */
  by: 'keywords' | 'jobs' | 'pods' | 'nothing';
  /** The items that must end for the wrapper to end, or that it cannot do without. */
  deciding: number[];
}

export function completionRule({ items }: Wrapper): CompletionRule {
  const where = (test: (item: Item) => boolean) =>
    items.flatMap((item, index) => (test(item) ? [index] : []));
  const tracked = where(item => item.keywords.length > 0);
  if (tracked.length) return { by: 'keywords', deciding: tracked };
  const jobs = where(item => item.adapter.lifetime === 'job');
  if (jobs.length) return { by: 'jobs', deciding: jobs };
  const pods = where(item => item.adapter.lifetime === 'pod');
  const withPods = where(item => totalPods(item.inferred) > 0);
  return pods.length > 0 && pods.length === withPods.length
    ? { by: 'pods', deciding: pods }
    : {
        by: 'nothing',
        deciding: withPods.filter(index => !pods.includes(index)),
      };
}

/**
 * The indexes of the items whose pods would go on running if they stayed. Kubeflow and KubeRay
 * leave the pods of a job that has ended as they are.
 */
export function itemsAtWork(
  wrapper: Wrapper,
  { items }: WrapperRecord,
  pods: readonly Pod[],
): number[] {
  const live = pods.filter(
    pod => !hasPodEnded(pod) && !pod.metadata.deletionTimestamp,
  );
  const liveByItem = podsByItem(wrapper, live);
  return wrapper.items.flatMap((item, index) => {
    const leavesPods = !item.adapter.prompt && liveByItem[index]?.length;
    return leavesPods || mayMakePods(item, items?.[index]) ? index : [];
  });
}
