import { ONE, parseQuantity, sameJson, trimmed } from '../../kube';
import {
  outdatedMarks,
  withoutOutdatedNodes,
  type NodeRules,
} from '../../placement';
import {
  WRAPPER_LIMITS,
  WRAPPER_STATES,
  type AppWrapper,
  type WrapperRecord,
  type WrapperState,
} from '../api';
import { atPresentSize, forSmallestSize } from '../elastic/presentSize';
import { readComponent } from './components';
import { readFailurePolicy } from './failurePolicy';
import { identifyPodSets } from './identifyPodSets';
import { inheritedRecord } from './inherited';
import { describeItem, narrowItem, readItem, type Item } from './items';
import { limitProblem } from './limits';
import { InvalidItem } from './paths';
import { readWishes } from './placementWishes';
import { totalPods } from './podSets';
import { askedPriority } from './priority';
import { requeueRequestOf } from './requeueRequest';
import { recordedRuntimes, withRuntime } from './runtimes';
import type { Wrapper } from './types';
import { claimsToMount, nearItsVolumes } from './volumes';

const OUR_MANAGED_BY = 'workload.codeflare.dev/appwrapper-controller';

/** The wrapped manifests of either dialect, as they were written. */
export const manifestsOf = ({ spec }: AppWrapper) =>
  spec.resources?.GenericItems?.map(item => item.generictemplate) ??
  spec.components?.map(component => component.template) ??
  [];

function findDuplicate(items: Item[]): string | undefined {
  const seen = new Set<string>();
  for (const [index, { manifest }] of items.entries()) {
    const name = manifest.metadata?.name;
    const identity = `${manifest.apiVersion} ${manifest.kind} ${name}`;
    if (name && seen.has(identity)) {
      return `${describeItem(index, manifest)} has the name of an earlier item`;
    }
    seen.add(identity);
  }
  return undefined;
}

function sizeProblem(
  { spec, queued }: AppWrapper,
  items: Item[],
): string | undefined {
  if (items.length === 0) return 'it has no items';
  const pods = totalPods(items.flatMap(item => item.podSets));
  if (pods > WRAPPER_LIMITS.pods) {
    return `it asks for ${pods} pods, and the limit is ${WRAPPER_LIMITS.pods}`;
  }
  const sets = items.flatMap(item => item.component?.podSets ?? []).length;
  const least = items.some(item => item.adapter.runtime) ? 0 : 1;
  if (queued) return sets < least ? 'it has no pod template' : undefined;
  const most = WRAPPER_LIMITS.v1beta2PodSets;
  return !spec.resources && (sets < least || sets > most)
    ? `it has ${sets} pod sets, and a v1beta2 wrapper needs from 1 to ${most}`
    : undefined;
}

function readItems(object: AppWrapper): { items: Item[]; problem?: string } {
  const exceeded = limitProblem(object);
  if (exceeded) return { items: [], problem: exceeded };
  const { resources, components = [] } = object.spec;
  const { namespace = '' } = object.metadata;
  const entries = resources ? (resources.GenericItems ?? []) : components;
  const items: Item[] = [];
  for (const [index, written] of entries.entries()) {
    try {
      const entry = withRuntime(written, index, object);
      items.push(
        identifyPodSets(
          'template' in entry
            ? readComponent(entry, namespace)
            : readItem(entry, namespace),
          index,
        ),
      );
    } catch (error) {
      if (!(error instanceof InvalidItem)) throw error;
      const item = describeItem(index, manifestsOf(object)[index]);
      return { items: [], problem: `${item} is invalid: ${error.message}` };
    }
  }
  const problem = sizeProblem(object, items) ?? findDuplicate(items);
  return problem ? { items: [], problem } : { items };
}

/** Format 1 recorded a keyword that a job reached before its end as the job's success. */
function withFinalOutcomes(record: WrapperRecord): WrapperRecord {
  if (record.phase !== 'Running' || !record.items?.some(item => item.atWork))
    return record;
  const items = record.items.map(({ atWork, ...item }) =>
    atWork ? { ...item, outcome: undefined, message: undefined } : item,
  );
  return { ...record, items };
}

function readSlope(slope: string | number = 0): number {
  // A quantity has only thousandths, and a slope of one point an hour is less than that.
  const plain = Number(slope);
  return Number.isFinite(plain)
    ? plain
    : Number(parseQuantity(slope) ?? 0n) / Number(ONE);
}

/** What follows from the spec, its volumes and its marks, and is most of the work of reading. */
type WrapperContents = Pick<
  Wrapper,
  'items' | 'podSets' | 'inferred' | 'problem'
>;

/** Those of the updates that have requeued it. Its pods keep off the nodes that they have yet to reach. */
const marksOn = ({ metadata }: AppWrapper) =>
  outdatedMarks(metadata.annotations);

function readContents(object: AppWrapper): WrapperContents {
  const [claims, marks] = [claimsToMount(object), marksOn(object)];
  const onUpdatedNodes = (rules: NodeRules) => ({
    ...rules,
    affinity: withoutOutdatedNodes(rules.affinity, marks),
  });
  const { items: written, problem } = readItems(object);
  const items = written
    .map(item => (claims ? nearItsVolumes(item, claims) : item))
    .map(item => (marks.length ? narrowItem(item, onUpdatedNodes) : item));
  const podSets = trimmed(items.flatMap(item => item.podSets));
  const inferred = trimmed(items.flatMap(item => item.inferred));
  return { items, podSets, inferred, problem };
}

const readings = new WeakMap<AppWrapper, Wrapper>();

/** Reads a stored AppWrapper. It never throws on what a user wrote. */
export function readWrapper(object: AppWrapper): Wrapper {
  return readings.get(object) ?? readWith(object, readContents(object));
}

/** A later version of a wrapper, which shares the earlier one's spec and its reading if that is unchanged. */
export function sharingSpec(
  later: AppWrapper,
  earlier?: AppWrapper,
): AppWrapper {
  if (
    earlier?.metadata.uid !== later.metadata.uid ||
    !sameJson(earlier.spec, later.spec) ||
    !sameJson(marksOn(earlier), marksOn(later)) ||
    !sameJson(recordedRuntimes(earlier), recordedRuntimes(later)) ||
    !sameJson(claimsToMount(earlier), claimsToMount(later))
  )
    return later;
  return readWith({ ...later, spec: earlier.spec }, readWrapper(earlier))
    .object;
}

function readWith(object: AppWrapper, contents: WrapperContents): Wrapper {
  const { metadata, spec, status } = object;
  const { items, podSets, inferred, problem } = atPresentSize(object, contents);
  const record = status?.mcad
    ? withFinalOutcomes(status.mcad)
    : inheritedRecord(object, items);
  const request = requeueRequestOf(object);
  const wrapper: Wrapper = {
    object,
    uid: metadata.uid,
    name: metadata.name,
    namespace: metadata.namespace ?? '',
    dialect: spec.resources ? 'v1beta1' : 'v1beta2',
    priority: askedPriority(object, record.podPriority),
    prioritySlope: readSlope(spec.priorityslope),
    createdAt: Date.parse(metadata.creationTimestamp),
    suspended: spec.suspend === true,
    requeueRequested: request === record.requeueSeen ? undefined : request,
    foreign: (spec.managedBy ?? OUR_MANAGED_BY) !== OUR_MANAGED_BY,
    record,
    wishes: readWishes(metadata.annotations, '*'),
    policy: forSmallestSize(
      readFailurePolicy(object, totalPods(podSets)),
      podSets,
    ),
    items,
    podSets,
    inferred,
    problem,
  };
  readings.set(object, wrapper);
  return wrapper;
}

const STATE_OF_PHASE: Record<string, WrapperState> = {
  Resuming: 'Running',
  Running: 'Running',
  Resetting: 'Running',
  Suspending: 'Running',
  Succeeded: 'Completed',
  Failed: 'Failed',
  Terminating: 'Deleted',
};

/** The v1beta1 state that a wrapper of either dialect counts as. */
export function stateOf({ status }: AppWrapper): WrapperState {
  return (
    WRAPPER_STATES.find(state => state === status?.state) ??
    STATE_OF_PHASE[status?.phase ?? ''] ??
    'Pending'
  );
}

/** How many wrappers are in each of the six states. */
export function countByState(
  objects: Iterable<AppWrapper>,
): Record<WrapperState, number> {
  const counts = Object.fromEntries(
    WRAPPER_STATES.map(state => [state, 0]),
  ) as Record<WrapperState, number>;
  for (const object of objects) counts[stateOf(object)] += 1;
  return counts;
}
