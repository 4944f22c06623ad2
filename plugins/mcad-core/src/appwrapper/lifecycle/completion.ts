// When an item is done, and which items speak for their wrapper.
import { hasPodEnded, type Pod } from '../../kube';
import type { RecordedItem, WrapperRecord } from '../api';
import {
  failedByCondition,
  podsByItem,
  totalPods,
  type Item,
  type ItemObject,
  type ItemOutcome,
  type Wrapper,
} from '../model';

type ItemEnd = ItemOutcome & Pick<RecordedItem, 'accepted'>;

/** The true condition whose type begins with one of an item's keywords. */
function keywordReached({ keywords }: Item, { status }: ItemObject) {
  return (Array.isArray(status?.conditions) ? status.conditions : []).find(
    condition =>
      condition.status === 'True' &&
      keywords.some(keyword =>
        String(condition.type).toLowerCase().startsWith(keyword),
      ),
  );
}

/** How a live item has ended. A kind that ends by itself says how, whatever its keywords. */
export function outcomeOf(item: Item, object: ItemObject): ItemEnd | undefined {
  const { adapter, keywords } = item;
  if (!adapter.outcome && keywords.length === 0) return undefined;
  const ended = (adapter.outcome ?? failedByCondition)(object);
  if (ended?.outcome === 'Failed') {
    const accepted = keywords.some(keyword => 'failed'.startsWith(keyword));
    return {
      ...ended,
      accepted: (accepted && !!failedByCondition(object)) || undefined,
    };
  }
  const reached = keywordReached(item, object);
  if (!reached || (adapter.outcome && !ended)) return ended;
  return { outcome: 'Succeeded', message: `reached ${reached.type}` };
}

/** Whether an item may yet make pods. A keyword does not stop a service. */
export function mayMakePods(item: Item, recorded?: RecordedItem): boolean {
  const isGone = recorded?.gone || recorded?.outcome === 'Deleted';
  if (item.podSets.length === 0 || isGone) return false;
  return !recorded?.outcome || item.adapter.lifetime === 'service';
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
