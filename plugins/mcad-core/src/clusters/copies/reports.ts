// The statuses that a hub writes for a wrapper that it has placed.
import type {
  Ending,
  MemberPlacement,
  WrapperRecord,
} from '../../appwrapper/api';
import type { WriteStatus } from '../../appwrapper/lifecycle';
import { boundedMessage, messageOf } from '../../appwrapper/lifecycle/messages';
import {
  ATTEMPTS_KEPT,
  finish,
  requeue,
  writeIfNew,
} from '../../appwrapper/lifecycle/transitions';
import { usedElsewhere, type Wrapper } from '../../appwrapper/model';
import { sameJson, toMicroTime } from '../../kube';
import { holdsData } from './keeping';
import { provenByCopy } from './heldItems';
import { mirroredNotice } from './notice';
import type { CopyObservation, CopyStep } from './step';

const REFUSALS_KEPT = 20;
const LONGEST_REFUSAL = 400;

export const theMember = ({ placement }: CopyObservation) =>
  `the member "${placement.member}"`;

/** The end that a record has reached for good, though its items may still be leaving. */
export const outcomeOf = ({ ending }: WrapperRecord): Ending | undefined =>
  ending?.result === 'Requeued' ? undefined : ending;

/** The wrapper's record, now that its member is reachable, with these changes to its placement. */
export function placed(
  { wrapper, placement }: CopyObservation,
  changes: Partial<MemberPlacement> = {},
): WrapperRecord {
  return {
    ...wrapper.record,
    obstacle: undefined,
    placement: { ...placement, unknownSince: undefined, ...changes },
  };
}

/** Writes a record of the same phase, and leaves the counts and conditions as they were. */
export function restate(
  seen: CopyObservation,
  record: WrapperRecord,
  urgency: WriteStatus['urgency'],
  wakeAt?: number,
): CopyStep {
  const { status } = seen.wrapper.object;
  const restated = { ...status, message: messageOf(record), mcad: record };
  return writeIfNew(seen.wrapper, restated, urgency, wakeAt);
}

export function waitFor(seen: CopyObservation, why: string, wakeAt?: number) {
  const record = { ...placed(seen), obstacle: boundedMessage(why) };
  return restate(seen, record, 'coalesce', wakeAt);
}

/** Which claims a wrapper has, and where. Claims that no pod has used tie it to no member. */
export function dataOf(
  { wrapper, placement }: Pick<CopyObservation, 'wrapper' | 'placement'>,
  copy: Wrapper,
  mayHaveRun: boolean | undefined,
) {
  const { member, clusterId } = placement;
  const hasRun =
    mayHaveRun || copy.object.status?.controllerfirstdispatchtimestamp;
  return {
    claims: copy.record.claims,
    dataOn:
      hasRun && holdsData(copy) ? { member, clusterId } : wrapper.record.dataOn,
  };
}

/** The hub has its own entries for the attempts of earlier placements. */
function attemptsSinceSent({ object, record, uid }: Wrapper, member: string) {
  const { attempts = 0, earlierAttempts = [] } = record;
  const count = attempts - (usedElsewhere(object).attempts ?? 0) - 1;
  const since = count > 0 ? earlierAttempts.slice(-count) : [];
  return since.map(attempt => ({ ...attempt, member, copyUid: uid }));
}

/** The copy says how the work goes. The hub keeps what its queue has decided. */
function mirroredRecord(seen: CopyObservation, copy: Wrapper): WrapperRecord {
  const { record: ours } = seen.wrapper;
  const { record: theirs } = copy;
  const earlier = new Map(
    [
      ...(ours.earlierAttempts ?? []),
      ...attemptsSinceSent(copy, seen.placement.member),
    ].map(attempt => [attempt.endedAt, attempt]),
  );
  return {
    ...theirs,
    ...dataOf(seen, copy, theirs.placed),
    earlierAttempts: earlier.size
      ? [...earlier.values()].slice(-ATTEMPTS_KEPT)
      : undefined,
    checked: ours.checked,
    queuedAt: ours.queuedAt,
    admittedAt: ours.admittedAt,
    quota: ours.quota,
    ageing: ours.ageing,
    backfill: ours.backfill,
    assignment: ours.assignment,
    provenItems: provenByCopy(copy, seen.wrapper),
    devices: theirs.devices ?? ours.devices,
    priorityCap: ours.priorityCap,
    podPriority: ours.podPriority,
    preemptions: ours.preemptions,
    preemptionCount: ours.preemptionCount,
    notice: mirroredNotice(ours, theirs),
    requeueSeen: ours.requeueSeen,
    won: ours.won,
    failedStart: ours.failedStart,
    refusals: theirs.placed ? undefined : ours.refusals,
    placement: placed(seen, { withdrawal: undefined }).placement,
  };
}

/** Gives the wrapper its copy's status. */
export function mirror(seen: CopyObservation, copy: Wrapper): CopyStep {
  const { object, record: before } = seen.wrapper;
  const record = mirroredRecord(seen, copy);
  const status = {
    ...copy.object.status,
    systempriority: object.status?.systempriority,
    controllerfirsttimestamp: object.status?.controllerfirsttimestamp,
    isdispatched: object.spec.resources && true,
    mcad: record,
  };
  const { ending } = record;
  if (!ending || sameJson(ending, before.ending)) {
    const isPassing = record.phase === 'Creating';
    return writeIfNew(seen.wrapper, status, isPassing ? 'coalesce' : 'report');
  }
  const { result, reason, message } = ending;
  const type = result === 'Succeeded' ? 'Normal' : 'Warning';
  const event = { type, reason, message } as const;
  return { do: 'write', status, urgency: 'dispatch', event };
}

/** Ends a wrapper whose copy can no longer say how it ends. One that was deleted took its claims along. */
export function endWithout(seen: CopyObservation, ending: Ending): CopyStep {
  const record = placed(seen, { withdrawal: undefined });
  const withoutData = { ...record, claims: undefined, dataOn: undefined };
  return finish(seen, seen.member.is === 'lost' ? record : withoutData, ending);
}

export function turnedDown(seen: CopyObservation, why: string): Ending {
  const message = `${theMember(seen)} could not start it: ${why}`;
  return {
    result: 'Requeued',
    reason: 'TurnedDown',
    message: boundedMessage(message, LONGEST_REFUSAL),
  };
}

function refusalsAfter(seen: CopyObservation, { reason, message }: Ending) {
  const { refusals } = seen.wrapper.record;
  const { member } = seen.placement;
  if (reason === 'Requested') return undefined;
  if (reason !== 'TurnedDown') return refusals;
  const count = (refusals?.find(r => r.member === member)?.count ?? 0) + 1;
  return [
    ...(refusals ?? []).filter(r => r.member !== member),
    { member, message, time: toMicroTime(seen.now), count },
  ].slice(-REFUSALS_KEPT);
}

/** Ends the placement. Only call it once the copy is gone, cannot run, or is given up. */
export function backToQueue(seen: CopyObservation, ending: Ending): CopyStep {
  const step = requeue(seen, ending);
  const refusals = refusalsAfter(seen, ending);
  const mcad = step.status.mcad && { ...step.status.mcad, refusals };
  return { ...step, status: { ...step.status, mcad } };
}
