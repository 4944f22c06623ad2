// What a forecast starts from: a planner's view at one moment, which its later passes do not change.
import type { Wrapper } from '../../appwrapper/model';
import { hasPodEnded, type Node, type Pod } from '../../kube';
import type { QueueContext } from '../context';
import type { QueueDecisions, QueuePlanner } from '../QueuePlanner';
import type { Reservations } from '../reservation/Reservations';
import type { QueueState } from '../state/QueueState';
import { MOST_ESTIMATED, type EstimateBasis, type WhyUnknown } from './api';
import {
  hasSucceeded,
  RunTimes,
  startOf,
} from '../../appwrapper/lifecycle/runTimes';

/** A forecast holds a second planner in memory, so larger clusters get none. */
export const LARGEST_SCENE = { nodes: 2000, pods: 30_000 };
/** A pod that has outstayed its grace period by this much is stuck. */
const STUCK_AFTER_MS = 60_000;

/** Pods that leave together, and their wrapper. */
export interface Stay {
  id: string;
  wrapper?: Wrapper;
  pods: Pod[];
  /** `Infinity`, and no basis, when its end is not known. */
  endsAt: number;
  basis?: EstimateBasis;
  hasOverrun?: boolean;
}

/** A queue and its cluster at one moment. */
export interface Scene {
  now: number;
  context: QueueContext;
  nodes: Node[];
  stays: Stay[];
  /** Pods that are not the queue's, and never end. */
  fixtures: Pod[];
  waiters: Wrapper[];
  runTimes: RunTimes;
  reservations: Pick<Reservations, 'records' | 'latest'>;
}

function endOfHolder(wrapper: Wrapper, runTimes: RunTimes, now: number) {
  if (wrapper.record.phase === 'Kept') return { endsAt: Infinity };
  const start = wrapper.record.phase === 'Resetting' ? now : startOf(wrapper);
  const guesses = runTimes.of(wrapper);
  const guess = guesses.find(
    ({ length, basis }) => basis === 'Limit' || start + length > now,
  );
  return guess && start
    ? { endsAt: start + guess.length, basis: guess.basis }
    : { endsAt: Infinity, hasOverrun: guesses.length > 0 };
}

function endOfLeaving(
  pods: Pod[],
  now: number,
): Partial<Stay> & { endsAt: number } {
  const endsAt = pods.reduce(
    (last, { metadata }) =>
      Math.max(last, Date.parse(metadata.deletionTimestamp ?? '') || now),
    0,
  );
  return endsAt + STUCK_AFTER_MS > now
    ? { endsAt, basis: 'Leaving' }
    : { endsAt: Infinity };
}

function stayOf(
  wrapper: Wrapper,
  { tenants }: QueueState,
  runTimes: RunTimes,
  now: number,
): Stay {
  const id = wrapper.uid;
  const holder = tenants.holder(id);
  if (holder) {
    // Those that have no node yet are made anew, with one.
    const pods = holder.pods.filter(p => p.spec.nodeName || hasPodEnded(p));
    return { id, wrapper, pods, ...endOfHolder(wrapper, runTimes, now) };
  }
  const { livePods: pods = [], going } = tenants.get(id) ?? {};
  const end = going ? endOfLeaving(pods, now) : { endsAt: Infinity };
  return { id, wrapper, pods, ...end };
}

/** Sorts the pods that no stay has into those that are leaving, and the rest. */
function otherPods(live: Pod[], stays: Stay[], now: number) {
  const taken = new Set(stays.flatMap(({ pods }) => pods));
  const others = live.filter(pod => pod.spec.nodeName && !taken.has(pod));
  const leaving = others
    .filter(pod => pod.metadata.deletionTimestamp)
    .map((pod): Stay => ({
      id: pod.metadata.uid,
      pods: [pod],
      ...endOfLeaving([pod], now),
    }));
  const fixtures = others.filter(pod => !pod.metadata.deletionTimestamp);
  return { leaving, fixtures };
}

/** The scene after a planner's latest pass, or why no forecast can be made of it. */
export function sceneOf(
  { state }: QueuePlanner,
  { line }: Pick<QueueDecisions, 'line'>,
  now: number,
): Scene | WhyUnknown {
  const { context, tenants, promises, pods, reservations } = state;
  if (context.settings.admitBy === 'external') return 'OtherQueue';
  const nodes = state.nodes.all().map(({ node }) => node);
  if (nodes.length > LARGEST_SCENE.nodes) return 'TooLarge';

  const waiters = line.slice(0, MOST_ESTIMATED).map(({ wrapper }) => wrapper);
  const [succeeded, present]: [Wrapper[], Wrapper[]] = [[], []];
  for (const wrapper of state.wrappers.values()) {
    if (hasSucceeded(wrapper)) succeeded.push(wrapper);
    // An admission that is not recorded yet is made again by the first pass.
    if (promises.has(wrapper.uid)) waiters.push(wrapper);
    else if (tenants.get(wrapper.uid) && !state.line.get(wrapper.uid))
      present.push(wrapper);
  }
  const runTimes = new RunTimes(succeeded);
  const isTimed = (wrapper: Wrapper) => runTimes.of(wrapper).length > 0;
  if (!present.some(isTimed) && !waiters.some(isTimed)) return 'NoRunTimes';

  const live = [...pods.byNamespace.keys()].flatMap(namespace =>
    pods.byNamespace.get(namespace),
  );
  if (live.length > LARGEST_SCENE.pods) return 'TooLarge';
  const stays = present.map(each => stayOf(each, state, runTimes, now));
  const { leaving, fixtures } = otherPods(live, stays, now);
  return {
    ...{ now, context, nodes, fixtures, waiters, runTimes },
    stays: [...stays, ...leaving],
    reservations: {
      records: new Map(reservations.records),
      latest: reservations.latest,
    },
  };
}

/** When the first guess is outlasted, so that a forecast is due though nothing has changed. */
export function expiryOf({ stays }: Scene): number {
  return stays.reduce((first, { endsAt, basis }) => {
    if (!basis || basis === 'Limit') return first;
    return Math.min(first, endsAt + (basis === 'Leaving' ? STUCK_AFTER_MS : 0));
  }, Infinity);
}

/** Everything that a forecast reads but the clock. Stored objects are replaced, never changed. */
function inputsOf({
  context,
  nodes,
  stays,
  fixtures,
  waiters,
  runTimes,
}: Scene) {
  return [
    context.forest,
    context.caps,
    context.policy.inForceSince,
    ...context.resourceQuotas,
    ...nodes,
    ...fixtures,
    ...waiters.flatMap(each => [each, runTimes.of(each)[0]?.length]),
    ...stays.flatMap(({ wrapper, pods, basis, endsAt }) => [
      wrapper,
      basis,
      // These ends may be counted from the present.
      basis === 'Leaving' || wrapper?.record.phase === 'Resetting' || endsAt,
      ...pods,
    ]),
  ];
}

/** Whether two scenes differ only in their time. */
export function isSameScene(a: Scene, b: Scene): boolean {
  const [ours, theirs] = [inputsOf(a), inputsOf(b)];
  return (
    ours.length === theirs.length && ours.every((each, i) => each === theirs[i])
  );
}
