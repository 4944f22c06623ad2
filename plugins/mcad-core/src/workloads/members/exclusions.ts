// Why a member is not even asked for capacity.
import {
  LEAVE_DATA_ANNOTATION,
  type MemberWait,
  type Refusal,
} from '../../appwrapper/api';
import type { Wrapper } from '../../appwrapper/model';
import type { MemberCluster, MemberState } from '../../clusters/api';
import { whyNotSelected } from '../../clusters/choice';
import { seeksFormerCopy } from '../../clusters/copies/formerCopies';
import { homeOf } from '../../clusters/copies/keeping';
import { hasOrderToMove } from '../../clusters/memberStatus';
import { withClaimedDevices } from '../devices/claimedDevices';
import type { MemberContents, Members } from './Members';

export type MemberExclusion = Omit<MemberWait, 'name'> & { until?: number };

const FIRST_PAUSE_MS = 10_000;
const LONGEST_PAUSE_MS = 5 * 60_000;

const NOT_READY: Record<MemberState, string> = {
  Ready: 'The hub is connecting to it.',
  Connecting: 'The hub is connecting to it.',
  Unreachable: 'It cannot be reached.',
  NoController: 'Its controller is not running.',
  Invalid: 'The hub cannot use it as it is set up.',
};

/** One that is being removed takes no new work either. */
export const isCordoned = ({ spec, metadata }: MemberCluster): boolean =>
  !!spec.cordoned || !!metadata.deletionTimestamp;

function byChoice(
  { name, facts }: MemberContents,
  wrapper: Wrapper,
): MemberExclusion | undefined {
  const { metadata, spec } = facts.object;
  const message = whyNotSelected(wrapper.object, { ...metadata, name });
  if (message) return { reason: 'NotSelected', message };
  return spec.namespaces && !spec.namespaces.includes(wrapper.namespace)
    ? {
        reason: 'NamespaceNotAllowed',
        message: 'It takes no work from this namespace.',
      }
    : undefined;
}

function byData(
  { facts }: MemberContents,
  wrapper: Wrapper,
): MemberExclusion | undefined {
  const home = homeOf(wrapper);
  return home && home.clusterId !== facts.clusterId
    ? {
        reason: 'DataElsewhere',
        message: `The job's data is on ${home.member}.`,
      }
    : undefined;
}

function byState({ facts }: MemberContents): MemberExclusion | undefined {
  if (isCordoned(facts.object)) {
    const how = facts.object.spec.cordoned ? 'cordoned' : 'being removed';
    return { reason: 'Cordoned', message: `It is ${how}.` };
  }
  return facts.state === 'Ready' && facts.inSight
    ? undefined
    : { reason: 'NotReady', message: NOT_READY[facts.state] };
}

function byContents(
  member: MemberContents,
  wrapper: Wrapper,
): MemberExclusion | undefined {
  if (!member.facts.hasNamespace(wrapper.namespace)) {
    return { reason: 'NamespaceMissing', message: 'It lacks this namespace.' };
  }
  const item = wrapper.items.find(each => !member.facts.serves(each.manifest));
  if (item) {
    const { kind, apiVersion } = item.manifest;
    const message = `It does not serve ${kind} in ${apiVersion}.`;
    return { reason: 'KindMissing', message };
  }
  const { waiting } = withClaimedDevices(wrapper, member);
  if (waiting) return { reason: 'ClaimUnresolved', message: waiting.message };
  return member.isNameTaken(wrapper)
    ? { reason: 'NameTaken', message: 'It has a wrapper of this name.' }
    : undefined;
}

/** The cause may lie in something that the hub does not watch, so the member is tried again. */
function byRefusal(
  refusal: Refusal | undefined,
  now: number,
): MemberExclusion | undefined {
  if (!refusal) return undefined;
  const { time, count, message } = refusal;
  const pause = Math.min(FIRST_PAUSE_MS * 2 ** (count - 1), LONGEST_PAUSE_MS);
  const until = Date.parse(time) + pause;
  return now < until ? { reason: 'TurnedDown', message, until } : undefined;
}

/** A restored wrapper goes nowhere while its work may be running somewhere. */
function byRestore(
  all: MemberContents[],
  wrapper: Wrapper,
): MemberExclusion | undefined {
  if (!seeksFormerCopy(wrapper)) return undefined;
  const mayHaveIt = (member: MemberContents) =>
    member.facts.inSight
      ? member.hasFormerCopy(wrapper)
      : !hasOrderToMove(member.facts.object) && !byChoice(member, wrapper);
  const other = all.find(mayHaveIt);
  return (
    other && {
      reason: 'NotReady',
      message: `The job came back from a backup, and may still be on ${other.name}.`,
    }
  );
}

export function exclusionOf(
  member: MemberContents,
  all: MemberContents[],
  wrapper: Wrapper,
  now: number,
) {
  const refusal = wrapper.record.refusals?.find(r => r.member === member.name);
  return (
    byChoice(member, wrapper) ??
    byData(member, wrapper) ??
    byState(member) ??
    byRestore(all, wrapper) ??
    byContents(member, wrapper) ??
    byRefusal(refusal, now)
  );
}

/** The members that are not asked for capacity. The cluster that has its data may be none of them any more. */
export function excludedMembers(
  members: Members,
  wrapper: Wrapper,
  now: number,
): MemberWait[] {
  const all = members.all();
  const excluded = all.flatMap(member => {
    const { reason, message = '' } =
      exclusionOf(member, all, wrapper, now) ?? {};
    return reason ? { name: member.name, reason, message } : [];
  });
  const home = homeOf(wrapper);
  if (!home || all.some(({ facts }) => facts.clusterId === home.clusterId))
    return excluded;
  const name = home.member;
  const message = `The cluster that has the job's data is no member now. To start without that data, annotate the wrapper with ${LEAVE_DATA_ANNOTATION}=${name}.`;
  return [
    { name, reason: 'RemovedWithData', message },
    ...excluded.filter(each => each.name !== name),
  ];
}
