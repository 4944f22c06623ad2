// Operators make some pods only once others are ready or done. Until then those are not missing.
import {
  hasPodEnded,
  hasPodSucceeded,
  trueCondition,
  type Pod,
} from '../../kube';
import {
  podSetId,
  podSetIdsOf,
  type Item,
  type Path,
  type ItemPodSet,
} from '../model';
import type { WrapperObservation } from './step';

/** A pod set with the pods that it has now. */
export interface LivePodSet {
  /** The index of its item. */
  index: number;
  set: ItemPodSet;
  pods: Pod[];
  /** How many of its pods should be running or have succeeded by now. */
  due: number;
}

const HAS_COME_TO = {
  Complete: hasPodSucceeded,
  Ready: (pod: Pod) =>
    hasPodEnded(pod) ||
    trueCondition(pod.status?.conditions, 'Ready') !== undefined,
};

const keyOf = (path: Path = []) => path.join('.');

/** What came after a set shows that it is done, though its pods may have been cleared away. */
function pastSets(item: Item, podsOf: (set: ItemPodSet) => Pod[]): Set<string> {
  const past = new Set<string>();
  // A set only ever starts after earlier ones, so one walk backwards finds them all.
  for (const later of item.inferred.toReversed()) {
    if (podsOf(later).length === 0 && !past.has(keyOf(later.path))) continue;
    for (const { path, are } of later.role?.startsAfter ?? []) {
      if (are === 'Complete') past.add(keyOf(path));
    }
  }
  return past;
}

function dueOf(
  set: ItemPodSet,
  item: Item,
  podsOf: (set: ItemPodSet) => Pod[],
): number {
  const { startsAfter = [], isOrdered, fewest = set.count } = set.role ?? {};
  const pods = podsOf(set);
  const mayStart = startsAfter.every(({ path, are }) => {
    const earlier = item.inferred.find(
      each => keyOf(each.path) === keyOf(path),
    );
    if (!earlier) return true;
    const needed = are === 'Complete' ? earlier.completions : earlier.count;
    return podsOf(earlier).filter(HAS_COME_TO[are]).length >= needed;
  });
  if (!mayStart && pods.length === 0) return 0;
  const next = isOrdered ? pods.filter(HAS_COME_TO.Ready).length + 1 : Infinity;
  return Math.min(set.count, fewest, next);
}

export function livePodSets({
  wrapper,
  pods,
}: WrapperObservation): LivePodSet[] {
  const bySet = Map.groupBy(pods, podSetIdsOf(wrapper, pods));
  return wrapper.items.flatMap((item, index) => {
    const podsOf = ({ path = [] }: ItemPodSet) =>
      bySet.get(podSetId(item, index, path)) ?? [];
    const past = pastSets(item, podsOf);
    return item.inferred.map(set => ({
      index,
      set,
      pods: podsOf(set),
      due: past.has(keyOf(set.path))
        ? Math.min(set.count, podsOf(set).filter(hasPodSucceeded).length)
        : dueOf(set, item, podsOf),
    }));
  });
}
