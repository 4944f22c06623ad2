// Where a new wrapper would stand: the scheduler's own order, over stand-ins for those that QueueStatus lists.
import {
  ownPriority,
  readWrapper,
  submitterOf,
  type Wrapper,
} from '../appwrapper/model';
import { readResources } from '../placement';
import type { QueueSummary } from '../queuestatus/api';
import type { QuotaForest } from '../quota/forest';
import {
  CERTAINTY,
  History,
  OWN_CLUSTER,
  quotaRequest,
  Scheduler,
  treeCharges,
  turnKeys,
  type PendingWorkload,
  type QuotaRequest,
} from '../scheduler';
import { outsideWorkload } from '../workloads/ClusterState';
import type { CoarseCluster } from './CoarseCluster';
import type { NamespaceSight } from './inference';
import { publishedRecentUse, publishedUse } from './sketchQuotas';

const NO_PODS = {
  ...{ podSets: [], templates: [] },
  ...{ hasLaterPods: false, mostNodesAvoided: 0 },
};
/** The turns of the only submitter that waits, of one that has started nothing, and of one whose last start is not published. */
const [ONLY, NONE, LATEST] = [1, 0, Number.MAX_SAFE_INTEGER];

type ListedWorkload = QueueSummary['queue'][number];
type SketchedWorkload = Pick<
  ListedWorkload,
  'uid' | 'priority' | 'position' | 'turns'
> & {
  request: QuotaRequest;
  ofPods?: number;
};

function workloadOf(standIn: SketchedWorkload): PendingWorkload {
  const { uid, priority = 0, position, request: quota, ofPods } = standIn;
  const [namespace, submitter] = (standIn.turns ?? [ONLY, ONLY]).map(String);
  const charges = treeCharges(quota);
  return {
    ...{ id: uid, priority, createdAt: position, firstSeen: '' },
    ...{ namespace, submitter, isPaused: false, hasLatePods: false },
    reserveAt: Infinity,
    end: { certainty: CERTAINTY.sometime, time: Infinity },
    equivalenceClass: {
      ...{ quota, priority, goneWithin: Infinity, spares: [] },
      ...{ isNominated: false, mayEvict: false, ofPods },
      predatesUpgrade: standIn.turns?.length === 0,
      destinations: [{ cluster: OWN_CLUSTER, demand: NO_PODS, quota, charges }],
    },
  };
}

const requestOf = (
  { quota = {}, asks }: ListedWorkload,
  { trees }: QuotaForest,
) =>
  quotaRequest(
    trees.flatMap(tree => tree.nodes.get(quota[tree.name] ?? '') ?? []),
    () => readResources(asks),
  );

/** Those of its namespace and submitter, as far as their other wrappers show them. */
function turnsOf(
  wrapper: Wrapper,
  inLane: readonly SketchedWorkload[],
  { wrappers }: NamespaceSight,
): number[] {
  const ours = wrappers
    .map(readWrapper)
    .filter(({ namespace }) => namespace === wrapper.namespace);
  const own = ours.filter(
    ({ object }) => submitterOf(object) === submitterOf(wrapper.object),
  );
  return [ours, own].map((among, index) => {
    const uids = new Set(among.map(({ uid }) => uid));
    const listed = inLane.find(
      ({ uid, turns }) => uids.has(uid) && turns?.length !== 0,
    );
    if (listed) return listed.turns?.[index] ?? ONLY;
    return among.some(({ record }) => record.admittedAt) ? LATEST : NONE;
  });
}

function historyOf(
  all: readonly SketchedWorkload[],
  { summary }: NamespaceSight,
) {
  const history = new History(publishedRecentUse(summary));
  const turnOf = ({ turns }: SketchedWorkload) => turns?.[1] ?? ONLY;
  for (const each of all.toSorted((a, b) => turnOf(a) - turnOf(b))) {
    if (turnOf(each) > 0)
      history.turns.take(turnKeys(each.request.lane, workloadOf(each)));
  }
  return history;
}

/** Undefined where it would come after all that are listed, and more wait. */
export function positionOnSummary(
  wrapper: Wrapper,
  request: QuotaRequest,
  sight: NamespaceSight,
  { context: { forest }, scheduler: coarse, now }: CoarseCluster,
): number | undefined {
  const { queue, waiting, settings, quotas = [] } = sight.summary;
  const { uid } = wrapper;
  const stored = queue.find(place => place.uid === uid);
  if (stored) return stored.position;
  const priority = Math.min(
    wrapper.priority,
    settings?.maxPriority ?? Infinity,
  );
  const listed = queue.map(each => ({
    ...each,
    request: requestOf(each, forest),
  }));
  const inLane = listed.filter(each => each.request.lane === request.lane);
  const turns = turnsOf(wrapper, inLane, sight);
  const position = queue.length + 1;
  const ofPods = Math.max(0, priority - (ownPriority(wrapper.object) ?? 0));
  const all = [...listed, { uid, priority, ofPods, position, turns, request }];
  const scheduler = new Scheduler(
    { ...coarse.snapshot.settings, preemption: !!settings?.preemption },
    historyOf(all, sight),
  );
  const charges = publishedUse(quotas, forest);
  scheduler.setAdmitted('', [{ ...outsideWorkload('', OWN_CLUSTER), charges }]);
  for (const each of all) scheduler.setPending(each.uid, workloadOf(each));
  // One that has a reservation, or has had others evicted, keeps its turn.
  const settled = queue.findLastIndex(
    each =>
      ['Reserved', 'Preempting'].includes(each.reason) &&
      (each.priority ?? 0) >= priority,
  );
  const ahead = Math.max(
    settled + 1,
    scheduler.lineAt(now).findIndex(({ id }) => id === uid),
  );
  return ahead < queue.length || queue.length === waiting
    ? ahead + 1
    : undefined;
}
