import { memoizeByObject, toMicroTime } from '../../kube';
import type { Waiting, WrapperRecord } from '../api';
import { describeItem, type Wrapper } from '../model';
import { recordItems } from './itemManifest';
import type { Verdict, WrapperObservation, WrapperStep } from './step';
import { boundedMessage, finish, requeueSeenBy, write } from './transitions';

const MOST_WARNINGS = 5;

const DIALECT_NOT_SUPPORTED: Waiting = {
  reason: 'DialectNotSupported',
  message:
    'This release of mcad does not dispatch v1beta2 wrappers (spec.components). Write it as v1beta1, with spec.resources.GenericItems.',
};

function unusableKind({ wrapper, types }: WrapperObservation) {
  for (const [index, { manifest }] of wrapper.items.entries()) {
    const type = types[index];
    if (type?.namespaced) continue;
    const why = type
      ? `${manifest.kind} is cluster-scoped, and items stay in the wrapper's namespace`
      : `the cluster does not serve ${manifest.kind} in ${manifest.apiVersion}`;
    return `${describeItem(index, manifest)} cannot be created: ${why}`;
  }
  return undefined;
}

function warningsOf({ items }: Wrapper): string[] | undefined {
  const warnings = items.flatMap(({ warning, manifest }, index) =>
    warning
      ? [boundedMessage(`${describeItem(index, manifest)}: ${warning}.`)]
      : [],
  );
  return warnings.length ? warnings.slice(0, MOST_WARNINGS) : undefined;
}

/** These have no figures, so only their words tell one cause from another. */
const TOLD_BY_MESSAGE = ['NoQuotaLeaf', 'QuotaTreeBroken', 'Preempting'];

const causeOf = memoizeByObject((waiting: Waiting) =>
  JSON.stringify([
    waiting.reason,
    waiting.quota,
    waiting.tree,
    TOLD_BY_MESSAGE.includes(waiting.reason) && boundedMessage(waiting.message),
    waiting.shortfalls?.map(({ resource, needed }) => [resource, needed]),
    Object.keys(waiting.ruledOut ?? {}).sort(),
  ]),
);

/** Whether two waits differ at most in how much is available. */
export function isSameCause(a: Waiting, b: Waiting | undefined): boolean {
  return b !== undefined && causeOf(a) === causeOf(b);
}

function wait(seen: WrapperObservation, current: Waiting): WrapperStep {
  const { record } = seen.wrapper;
  const waiting = isSameCause(current, record.waiting)
    ? record.waiting
    : { ...current, message: boundedMessage(current.message) };
  const warnings = warningsOf(seen.wrapper);
  const requeueSeen = requeueSeenBy(seen.wrapper);
  return write(seen, { ...record, waiting, warnings, requeueSeen }, 'report');
}

function admit(
  seen: WrapperObservation,
  { quota, ageing }: Extract<Verdict, { admit: true }>,
): WrapperStep {
  const { wrapper, now } = seen;
  const attempts = (wrapper.record.attempts ?? 0) + 1;
  const record: WrapperRecord = {
    ...wrapper.record,
    phase: 'Creating',
    waiting: undefined,
    requeueSeen: requeueSeenBy(wrapper),
    attempts,
    quota: quota && Object.keys(quota).length ? quota : undefined,
    ageing: Math.trunc(ageing ?? 0) || undefined,
    admittedAt: toMicroTime(now),
    items: recordItems(wrapper, attempts),
    warnings: warningsOf(wrapper),
  };
  return write(seen, record, 'dispatch');
}

/** A queued wrapper fails at once if it can never be created, and else follows the queue. */
export function stepQueued(seen: WrapperObservation): WrapperStep {
  const { wrapper, verdict } = seen;
  if (wrapper.dialect === 'v1beta2') return wait(seen, DIALECT_NOT_SUPPORTED);
  const problem = wrapper.problem ?? unusableKind(seen);
  if (problem) {
    const record = { ...wrapper.record, requeueSeen: requeueSeenBy(wrapper) };
    return finish(seen, record, {
      result: 'Failed',
      reason: 'InvalidItem',
      message: `${problem}.`,
    });
  }
  if (!verdict) return { do: 'rest' };
  return verdict.admit ? admit(seen, verdict) : wait(seen, verdict.waiting);
}
