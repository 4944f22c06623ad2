// The queue as people should see it, from QueueStatus and the wrappers that they may list.
import type { AppWrapper } from '../appwrapper/api';
import { awaitsPrerequisite } from '../appwrapper/api/arraySchema';
import { readWrapper, type Wrapper } from '../appwrapper/model';
import {
  FINAL_STAGES,
  listOfStage,
  viewWrapper,
  type WrapperStage,
  type WrapperView,
} from './wrapper/wrapperView';
import { foldTasks } from './arrayView';
import { viewBookings, type BookingView } from './bookingView';
import { viewFlavors, type FlavorView } from './flavorView';
import { viewHolds, type HoldView } from './heldView';
import { viewMembers, type MemberView } from './memberView';
import { viewQuotas, type QuotaTreeView } from './quotaView';
import { viewReservations, type Reservations } from './reservationView';
import { compareRanks, type Rank } from '../scheduler';
import type { QueueSummary } from '../queuestatus/api';
import { viewUse, type ResourceUse } from './resourceUse';

/** Ready, uncordoned nodes with the same taints. Those open to every pod have none. */
export interface PoolView {
  taints: string[];
  nodes: number;
  resources: ResourceUse[];
}

export interface QueueView extends Reservations {
  /** Undefined when there is no QueueStatus to read. */
  cluster?: {
    pools: PoolView[];
    /** They divide the same nodes in another way. Some nodes may be of none. */
    flavors?: FlavorView[];
    nodes: QueueSummary['nodes'];
    /** Where all the GPUs are, those that the pools leave out included. */
    accelerators?: QueueSummary['accelerators'];
    /** Over all namespaces, by the state on the wire. */
    counts: Record<string, number>;
    waiting: number;
    blocked?: string;
    /** With none, quota is off. */
    quotas: QuotaTreeView[];
    /** Only on a hub, whose pools add up those that it sees. */
    members?: MemberView[];
  };
  bookings?: BookingView[];
  /** What admitted wrappers hold with no pod on it. */
  held?: HoldView[];
  /** Of the wrappers given, by stage. */
  counts: Partial<Record<WrapperStage, number>>;
  /** Those that are admitted, earliest admitted first. */
  running: WrapperView[];
  /** The queue in order, and then those that are not in it. */
  waiting: WrapperView[];
  /** Latest first. */
  finished: WrapperView[];
  /** How many of the first 500 in the queue were not given, and are ahead of one that was. */
  othersAhead: number;
}

function viewCluster(summary: QueueSummary): QueueView['cluster'] {
  const { nodes, counts, waiting, blocked, taintedPools } = summary;
  const open = { ...summary, taints: [], nodes: nodes.open };
  const pools = [open, ...taintedPools]
    .filter(pool => pool.nodes > 0)
    .map(pool => ({
      taints: pool.taints,
      nodes: pool.nodes,
      resources: viewUse(pool),
    }));
  const quotas = viewQuotas(summary.quotas);
  const members = summary.members && viewMembers(summary.members);
  const { accelerators } = summary;
  return {
    pools,
    flavors: summary.flavors && viewFlavors(summary),
    nodes,
    accelerators,
    counts,
    waiting,
    blocked,
    quotas,
    members,
  };
}

/** As far as a wrapper itself tells it: with its cap, and without ageing. */
const rankOf = ({
  uid,
  priority,
  record,
  createdAt,
  object,
}: Wrapper): Rank => ({
  id: uid,
  priority: Math.min(priority, record.priorityCap ?? Infinity),
  createdAt,
  firstSeen: object.status?.controllerfirsttimestamp ?? '~',
});

/** Views of wrappers in the queue's order, with their positions. An array stands for its tasks. */
export function viewWrappers(
  wrappers: readonly AppWrapper[],
  summary: QueueSummary | undefined,
): WrapperView[] {
  const places = new Map(summary?.queue.map(place => [place.uid, place]));
  const views = wrappers
    .map(readWrapper)
    .sort((a, b) => compareRanks(rankOf(a), rankOf(b)))
    .map(({ object, uid }) => viewWrapper(object, places.get(uid)))
    .sort((a, b) => b.effectivePriority - a.effectivePriority);
  // Quota, fair share and turns are known only to the controller.
  const inLine = views
    .filter(({ position }) => position)
    .sort((a, b) => (b.position ?? 0) - (a.position ?? 0));
  return foldTasks(
    views.map(view => (view.position ? (inLine.pop() as WrapperView) : view)),
    wrappers,
  );
}

function countOthersAhead(
  wrappers: readonly AppWrapper[],
  views: WrapperView[],
  { queue, waiting }: QueueSummary,
): number {
  const given = new Set(wrappers.map(({ metadata }) => metadata.uid));
  const hasOneFarBack =
    waiting > queue.length &&
    views.some(
      ({ stage, position, reason }) =>
        stage === 'Waiting' && !position && !awaitsPrerequisite(reason),
    );
  const end = hasOneFarBack
    ? queue.length
    : queue.findLastIndex(({ uid }) => given.has(uid)) + 1;
  return queue.slice(0, end).filter(({ uid }) => !given.has(uid)).length;
}

/** Everything that one screen says of the queue. */
export function viewQueue(
  wrappers: readonly AppWrapper[],
  summary: QueueSummary | undefined,
): QueueView {
  const views = viewWrappers(wrappers, summary);
  const at = (...stages: WrapperStage[]) =>
    views.filter(({ stage }) => stages.includes(stage));
  const byTime = (a = '', b = '') => a.localeCompare(b);
  const place = ({ position }: WrapperView) => position ?? Number.MAX_VALUE;
  const counts: QueueView['counts'] = {};
  for (const { stage } of views) counts[stage] = (counts[stage] ?? 0) + 1;
  return {
    cluster: summary && viewCluster(summary),
    ...viewReservations(summary, wrappers),
    bookings: viewBookings(summary),
    held: viewHolds(summary, wrappers),
    counts,
    running: views
      .filter(({ stage }) => listOfStage(stage) === 'running')
      .sort((a, b) => byTime(a.admittedAt, b.admittedAt)),
    waiting: [
      ...at('Waiting').sort((a, b) => place(a) - place(b)),
      ...at('On hold'),
    ],
    finished: at(...FINAL_STAGES).sort((a, b) =>
      byTime(b.finishedAt, a.finishedAt),
    ),
    othersAhead: summary ? countOthersAhead(wrappers, views, summary) : 0,
  };
}
