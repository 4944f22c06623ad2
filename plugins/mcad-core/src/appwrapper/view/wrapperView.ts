// The one place that turns a wrapper into plain words, for the terminal and the portal.
import { describeContainerEnd, silentFailure } from '../../evidence';
import { lastActionOn, type LastAction } from '../../kube';
import { toResourceList } from '../../placement';
import type { Estimate } from '../../queue/estimates/api';
import { viewEstimate, type EstimateView } from '../../queue/estimates/view';
import {
  APP_WRAPPERS,
  typeOfWrapper,
  type AppWrapper,
  type Ending,
  type Shortfall,
  type WrapperState,
} from '../api';
import {
  isClaim,
  manifestsOf,
  readWrapper,
  stateOf,
  totalPods,
  totalRequests,
  type Wrapper,
} from '../model';
import { tellWrapper, type Viewer } from './othersNames';
import {
  viewWrapperActions,
  type WrapperActionName,
  type WrapperActionView,
} from './wrapperActions';
import {
  unlessOutOfSight,
  viewPlacement,
  type WrapperPlacement,
} from './wrapperPlacement';
import { viewTerms, type TermsInLine, type WrapperTerms } from './wrapperTerms';

/** What a wrapper is doing, in a word that does not mislead as `status.state` can. */
export type WrapperStage =
  | 'Waiting'
  | 'On hold'
  | 'Starting'
  | 'Running'
  | 'Finishing'
  | 'Retrying'
  | 'Stopping'
  | 'Completed'
  | 'Failed'
  | 'Outcome unknown'
  | 'Deleting'
  | 'Unknown';

/** The stages that last until a wrapper is requeued. */
export const FINAL_STAGES: readonly WrapperStage[] = [
  'Completed',
  'Failed',
  'Outcome unknown',
];

export interface WrapperItemView {
  apiVersion?: string;
  kind?: string;
  name?: string;
  state:
    'Not created' | 'Created' | 'Succeeded' | 'Failed' | 'Deleted' | 'Unknown';
  /** The pods that it needs at once, by size. */
  podSets: { count: number; requests: Record<string, string> }[];
}

export interface WrapperView extends WrapperTerms, WrapperPlacement {
  namespace: string;
  name: string;
  uid: string;
  /** Only for one of the legacy group, whose name the usual group may have too. */
  group?: string;
  dialect: 'v1beta1' | 'v1beta2';
  /** The value on the wire. */
  state: WrapperState;
  stage: WrapperStage;
  /** One word for why it waits or how it ended. */
  reason?: string;
  /** The same in sentences. */
  message: string;
  /** As they were when the cause began. */
  shortfalls?: Shortfall[];
  /** Its place in line, from 1, if it is among the first 500. */
  position?: number;
  /** When it should start, if it is among the first 500. */
  estimate?: EstimateView;
  /** The total that it needs, as quantities. */
  demand: Record<string, string>;
  pods: {
    expected: number;
    pending: number;
    running: number;
    succeeded: number;
    failed: number;
  };
  createdAt: string;
  admittedAt?: string;
  finishedAt?: string;
  items: WrapperItemView[];
  /** The PersistentVolumeClaims that outlive its attempts, and are deleted with it. */
  claims: string[];
  /** On a hub, the member that has its data, and so the only one that it goes back to. */
  dataOn?: string;
  warnings: string[];
  actions: Record<WrapperActionName, WrapperActionView>;
  lastAction?: LastAction;
  /** What has happened to it, earliest first. */
  history: { time?: string; type: string; message?: string }[];
}

/** A wrapper's entry in `QueueStatus`. */
export interface PlaceInLine extends TermsInLine {
  position: number;
  reason: string;
  message?: string;
  estimate?: Estimate;
}

type Words = Pick<WrapperView, 'stage' | 'reason' | 'message'>;

const STAGE_OF_STATE: Record<WrapperState, WrapperStage> = {
  Pending: 'Waiting',
  Running: 'Running',
  RunningHoldCompletion: 'Finishing',
  Completed: 'Completed',
  Failed: 'Failed',
  Deleted: 'Failed',
};

function whileQueued(wrapper: Wrapper, place?: PlaceInLine): Words {
  const { waiting } = wrapper.record;
  const stage = wrapper.suspended ? 'On hold' : 'Waiting';
  if (place?.message && !wrapper.suspended) {
    return { stage, reason: place.reason, message: place.message };
  }
  return {
    stage,
    reason: waiting?.reason,
    message: waiting?.message ?? 'The controller has not looked at it yet.',
  };
}

function failureOf({ failures }: Wrapper['record']): string[] {
  const end = silentFailure(failures);
  return end ? [`${describeContainerEnd(end)}.`] : [];
}

function whileRunning(
  { object, record, dialect }: Wrapper,
  pods: WrapperView['pods'],
): Words {
  if (stateOf(object) === 'RunningHoldCompletion') {
    return {
      stage: 'Finishing',
      message:
        'Its tracked items are done, but other pods still run and hold their room.',
    };
  }
  const counts = [
    `${pods.running} of ${pods.expected} pods running`,
    ...(['pending', 'succeeded', 'failed'] as const)
      .filter(phase => pods[phase] > 0)
      .map(phase => `${pods[phase]} ${phase}`),
  ].join(', ');
  const stuck =
    object.status?.pendingpodconditions?.[0]?.conditions[0]?.message;
  const hasStarted =
    dialect === 'v1beta1'
      ? object.status?.queuejobstate === 'Running'
      : pods.running + pods.succeeded > 0;
  if (pods.expected === 0 && !hasStarted) {
    return { stage: 'Running', message: 'Its items exist, and need no pods.' };
  }
  return {
    stage: hasStarted ? 'Running' : 'Starting',
    message: [
      `${counts}.`,
      ...failureOf(record),
      stuck && `The scheduler says: ${stuck}`,
      record.obstacle,
    ]
      .filter(Boolean)
      .join(' '),
  };
}

/** `status.state` has no word for an end that nobody saw, and says `Failed`. */
function finalStage(ending?: Ending): WrapperStage {
  if (ending?.result !== 'Failed') return 'Completed';
  return ['OutcomeUnknown', 'CopyDeleted'].includes(ending.reason)
    ? 'Outcome unknown'
    : 'Failed';
}

/** An attempt is over, and what is left of it may still be there. */
function afterAttempt({ record }: Wrapper): Words {
  const { phase, ending, obstacle } = record;
  const stages: Partial<Record<typeof phase, WrapperStage>> = {
    Resetting: 'Retrying',
    Removing: 'Stopping',
  };
  return {
    stage: stages[phase] ?? finalStage(ending),
    reason: ending?.reason,
    message: [ending?.message, obstacle].filter(Boolean).join(' '),
  };
}

function wordsFor(
  wrapper: Wrapper,
  pods: WrapperView['pods'],
  place?: PlaceInLine,
): Words {
  const { object, record, foreign } = wrapper;
  if (object.metadata.deletionTimestamp) {
    return { stage: 'Deleting', message: 'Its items are being deleted.' };
  }
  if (foreign) {
    return {
      stage: STAGE_OF_STATE[stateOf(object)],
      message: 'Another controller is in charge of it.',
    };
  }
  switch (record.phase) {
    case 'Queued':
      return whileQueued(wrapper, place);
    case 'Creating':
      return {
        stage: 'Starting',
        message: record.obstacle ?? 'Its items are being created.',
      };
    case 'Running':
      return whileRunning(wrapper, pods);
    default:
      return afterAttempt(wrapper);
  }
}

function stateOfItem({ items, record }: Wrapper, index: number) {
  const { outcome, uid } = record.items?.[index] ?? {};
  const manifest = items[index]?.manifest;
  const claim = manifest && isClaim(manifest) && manifest.metadata?.name;
  const isKept = record.claims?.some(({ name }) => name === claim);
  return outcome ?? (uid || isKept ? 'Created' : 'Not created');
}

function viewItems(wrapper: Wrapper): WrapperItemView[] {
  const { object, items, record } = wrapper;
  return manifestsOf(object).map((manifest, index) => {
    const recorded = record.items?.[index];
    const { name, generateName } = manifest?.metadata ?? {};
    return {
      apiVersion: manifest?.apiVersion,
      kind: manifest?.kind,
      name: recorded?.name ?? name ?? generateName,
      state: stateOfItem(wrapper, index),
      podSets: (items[index]?.podSets ?? []).map(({ count, requests }) => {
        const { pods: _, ...resources } = toResourceList(requests);
        return { count, requests: resources };
      }),
    };
  });
}

function viewPods({ object, items }: Wrapper): WrapperView['pods'] {
  const {
    pending = 0,
    running = 0,
    failed = 0,
    Succeeded,
  } = object.status ?? {};
  const expected = totalPods(
    items.flatMap(item =>
      item.inferred.length ? item.inferred : item.podSets,
    ),
  );
  return { expected, pending, running, succeeded: Succeeded ?? 0, failed };
}

/** A wrapper as people should see it. `place` brings its position and current figures. */
export function viewWrapper(
  object: AppWrapper,
  place?: PlaceInLine,
  viewer?: Viewer,
): WrapperView {
  const wrapper = readWrapper(object);
  const { namespace, name, uid, dialect, record } = wrapper;
  const { group } = typeOfWrapper(object);
  const pods = viewPods(wrapper);
  const placement = viewPlacement(wrapper);
  const words = unlessOutOfSight(wordsFor(wrapper, pods, place), placement);
  const inLine = words.stage === 'Waiting' ? place : undefined;
  const { pods: _, ...demand } = toResourceList(totalRequests(wrapper.podSets));
  const view: WrapperView = {
    namespace,
    name,
    uid,
    group: group === APP_WRAPPERS.group ? undefined : group,
    dialect,
    state: stateOf(object),
    ...words,
    ...placement,
    shortfalls: record.waiting?.shortfalls,
    position: inLine?.position,
    estimate: inLine?.estimate && viewEstimate(inLine.estimate),
    ...viewTerms(wrapper, inLine),
    demand,
    pods,
    createdAt: object.metadata.creationTimestamp,
    admittedAt: record.admittedAt,
    finishedAt: record.finishedAt,
    items: viewItems(wrapper),
    claims: (record.claims ?? []).map(claim => claim.name),
    dataOn: record.dataOn?.member,
    warnings: record.warnings ?? [],
    actions: viewWrapperActions(wrapper),
    lastAction: lastActionOn(object),
    history: (object.status?.conditions ?? []).map(condition => ({
      time:
        condition.lastUpdateMicroTime ??
        condition.lastTransitionTime ??
        undefined,
      type: condition.type,
      message: condition.message,
    })),
  };
  return tellWrapper(view, record, viewer);
}
