// Stands in for the Job controller and kube-scheduler: an admitted wrapper's pods, each on a node.
import { POD_SET_LABEL, WRAPPER_UID_LABEL } from '../appwrapper/api';
import { podSetId, type PodSet, type Wrapper } from '../appwrapper/model';
import { memoizeByObject, type Pod } from '../kube';
import { toResourceList, type Resources } from '../placement';
import type { Room } from '../queue/room';

const listOf = memoizeByObject((amounts: Resources) => {
  const { pods: _, ...list } = toResourceList(amounts);
  return list;
});

/** The label by which the planner knows a pod as one of this set. Copies of a set share its path. */
function idOf({ items }: Wrapper, { path, requests }: PodSet): string {
  const index = items.findIndex(({ podSets }) =>
    podSets.some(set => set.path === path && set.requests === requests),
  );
  const item = items[index];
  return item && path ? podSetId(item, index, path) : `${index}-`;
}

function podOf(wrapper: Wrapper, set: PodSet, nodeName: string, n: number) {
  const { namespace, uid, object } = wrapper;
  const name = `${uid}-virtual-${n}`;
  const resources = {
    requests: listOf(set.requests),
    limits: listOf(set.limits),
  };
  return {
    metadata: {
      name,
      namespace,
      uid: name,
      resourceVersion: '',
      creationTimestamp: object.metadata.creationTimestamp,
      labels: { [WRAPPER_UID_LABEL]: uid, [POD_SET_LABEL]: idOf(wrapper, set) },
    },
    spec: {
      nodeName,
      containers: [{ name: 'main', resources }],
      priorityClassName: set.priorityClassName,
      activeDeadlineSeconds: set.hasDeadline ? 1 : undefined,
    },
    status: { phase: 'Running' },
  } as Pod;
}

/** Takes room for these pods on the emptiest nodes that they may use. */
export function bindPods(
  room: Room,
  wrapper: Wrapper,
  podSets: readonly PodSet[],
  firstNumber = 0,
): Pod[] {
  const lacking = podSets.map(set => ({ set, count: set.count }));
  const pods: Pod[] = [];
  for (const share of room.hold(podSets).shares) {
    for (let n = 0; n < share.count; n++) {
      const open = lacking.find(
        ({ set, count }) => count > 0 && set.requests === share.requests,
      );
      if (!open) break;
      open.count -= 1;
      pods.push(
        podOf(wrapper, open.set, share.room.name, firstNumber + pods.length),
      );
    }
  }
  return pods;
}
