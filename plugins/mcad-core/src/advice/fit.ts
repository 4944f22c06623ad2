// What the two ways to judge a wrapper that has not been submitted have in common.
import type { AppWrapper, Waiting } from '../appwrapper/api';
import { awaitsPrerequisite } from '../appwrapper/api/arraySchema';
import { blockOfObject } from '../appwrapper/queued/objectBlocks';
import {
  runtimeRefsOf,
  totalRequests,
  type Wrapper,
} from '../appwrapper/model';
import type { QueueSummary } from '../queuestatus/api';
import type { WrapperManifest } from '../appwrapper/submit/wrapManifests';
import type { SizeView } from '../views/sizeView';
import { addressOf, type WrapperName } from '../views/wrapper/wrapperNames';
import { viewWrapper } from '../views/wrapper/wrapperView';
import { toTimestamp } from '../kube';
import { toResourceList } from '../placement';
import type { EstimateView } from '../views/estimateView';
import { UNSEEN, unseenKinds, type NamespaceSight } from './inference';
import type { NodeSurvey } from './nodeSurvey';
import { unstatedAmounts } from './unstatedAmounts';

/** `preempt` starts too, once its victims' pods are gone. `never` is for the cluster as it is. */
export type FitVerdict = 'start' | 'preempt' | 'wait' | 'never' | 'invalid';

/** What one member would make of a wrapper. */
export interface MemberFit {
  name: string;
  verdict: FitVerdict;
  /** One word for why it would not start there. */
  reason?: string;
  message: string;
}

/** What would become of one wrapper, if it were submitted now. */
export interface Fit extends WrapperName {
  namespace: string;
  verdict: FitVerdict;
  /** The verdict in words: `would start now`. */
  words: string;
  /** One word for why it would not start. */
  reason?: string;
  message?: string;
  /** The PriorityClass of its pods, where that gives its priority, and the value before any cap. */
  priorityClass?: { name: string; value: number };
  /** Its position in the queue, if that can be told. */
  position?: number;
  /** For one that would wait: when it would start. */
  estimate?: EstimateView;
  /** For one that only a reservation keeps out: the `uid` of that reservation. */
  behind?: string;
  /** For the same: a time limit with which it would start now. */
  limitToStartNowSeconds?: number;
  /** The bookings that would keep it off some nodes. */
  bookings?: Waiting['bookings'];
  /** A time limit that ends before those. */
  limitBeforeBookingSeconds?: number;
  demand: Record<string, string>;
  /** For an elastic one, whose `demand` is that of its smallest size. It has `pods` where that can be told. */
  size?: SizeView;
  /** For each quota tree, the leaf that it would be charged to, if that can be told. */
  quota?: Record<string, string>;
  /** Those that would be preempted or moved, with the GPU-hours since each last started. */
  victims?: (WrapperName & {
    namespace: string;
    cause: string;
    /** An elastic one would only lose this many pods. */
    shrinksBy?: number;
    gpuHours: number;
  })[];
  /** For one that the nodes would hold up. */
  nodes?: NodeSurvey[];
  /** On a hub, what each member would make of it. */
  members?: MemberFit[];
  /** What the caller could not see, and that could change the verdict. */
  caveats: string[];
}

const WORDS: Record<FitVerdict, [sure: string, likely: string]> = {
  start: ['would start now', 'would probably start now'],
  preempt: ['would start', 'would probably start'],
  wait: ['would wait', 'would probably wait'],
  never: ['would never start as it is', 'would probably never start as it is'],
  invalid: ['is invalid', 'is invalid'],
};

/** A manifest as if it had just been stored. `index` keeps several in their order. */
export function candidateOf(
  manifest: WrapperManifest,
  index: number,
  now: number,
): AppWrapper {
  const { name, generateName = '' } = manifest.metadata;
  const metadata = {
    ...manifest.metadata,
    name: name ?? generateName,
    uid: `candidate-${String(index).padStart(6, '0')}`,
    resourceVersion: '',
    creationTimestamp: toTimestamp(now),
  };
  return { apiVersion: manifest.apiVersion, metadata, spec: manifest.spec };
}

function verbFor(victims: NonNullable<Fit['victims']>): string {
  if (victims.every(each => each.shrinksBy)) return 'shrinking';
  return victims[0]?.cause === 'Move' ? 'moving' : 'preempting';
}

export function fitOf(
  { object, podSets }: Wrapper,
  verdict: FitVerdict,
  { caveats = [], ...details }: Partial<Fit> = {},
): Fit {
  const [sure, likely] = WORDS[verdict];
  const { victims } = details;
  const after = victims && ` after ${verbFor(victims)} ${victims.length}`;
  const { priority, priorityClass, size } = viewWrapper(object);
  const { pods: _, ...demand } = toResourceList(totalRequests(podSets));
  return {
    ...addressOf(object),
    verdict,
    words: (caveats.length ? likely : sure) + (after ?? ''),
    demand,
    size,
    ...(priorityClass && {
      priorityClass: { name: priorityClass, value: priority },
    }),
    ...details,
    caveats,
  };
}

/** Adds what may keep its pods from being made, whether it is admitted now or later. */
export function withPodCaveats(
  fit: Fit,
  wrapper: Wrapper,
  sight: NamespaceSight,
): Fit {
  const { verdict, words, ...details } = fit;
  const unseen = unseenKinds(wrapper, sight);
  const caveats = [
    ...fit.caveats,
    ...unstatedAmounts(wrapper, sight.resourceQuotas),
    ...unseen.map(UNSEEN.related),
  ];
  // Only its tolerations can give a pod more nodes.
  const mayTolerate =
    unseen.includes('RuntimeClass') &&
    fit.nodes?.some(({ groups }) => groups.some(g => g.cause === 'taint'));
  if (verdict === 'never' && mayTolerate)
    return fitOf(wrapper, 'wait', { ...details, caveats });
  if (verdict === 'never' || verdict === 'invalid') return fit;
  return verdict === 'wait'
    ? { ...fit, caveats }
    : fitOf(wrapper, verdict, { ...details, caveats });
}

/** The answer for a wrapper that our queue would not judge at all. */
export function fitOutsideQueue(
  wrapper: Wrapper,
  { settings, members }: QueueSummary,
) {
  const { waiting } = wrapper.record;
  const block = awaitsPrerequisite(waiting?.reason)
    ? waiting
    : blockOfObject(wrapper, { members });
  if (block) {
    const { reason, message } = block;
    return fitOf(wrapper, 'wait', { reason, message });
  }
  if (wrapper.problem) {
    const message = `It would fail at once: ${wrapper.problem}.`;
    return fitOf(wrapper, 'invalid', { reason: 'InvalidItem', message });
  }
  const unread = runtimeRefsOf(wrapper).find(
    ({ item }) => !wrapper.items[item]?.inferred.length,
  );
  if (unread) {
    const message = `Its pods come from the ${unread.type.kind} "${unread.name}", which was not found.`;
    return fitOf(wrapper, 'wait', { reason: 'RuntimeUnresolved', message });
  }
  if (!wrapper.foreign && settings?.admitBy !== 'external') return undefined;
  return fitOf(wrapper, 'wait', {
    reason: 'OtherQueue',
    caveats: ['Another controller or queue decides when it starts.'],
  });
}

const PASSING_CAUSES = ['notReady', 'cordoned', 'held', 'outdated'];

/** Whether time alone, or a node that comes back, can end such a wait. */
export function verdictOnWait({ reason, ruledOut }: Waiting): FitVerdict {
  const awaitsNodes =
    !ruledOut || PASSING_CAUSES.some(cause => ruledOut[cause]);
  if (reason === 'NoEligibleNode') return awaitsNodes ? 'wait' : 'never';
  return reason === 'NeverFits' || reason === 'NoQuotaLeaf' ? 'never' : 'wait';
}

export const isAboutNodes = ({ reason, quota }: Partial<Waiting>) =>
  !quota &&
  [
    'InsufficientResources',
    'Fragmentation',
    'NoEligibleNode',
    'NeverFits',
    'Unschedulable',
  ].includes(reason ?? '');

/** A survey would count the booked nodes as free. */
export const isSurveyed = (waiting: Partial<Waiting>) =>
  isAboutNodes(waiting) && !waiting.bookings;
