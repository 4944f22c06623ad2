// What a wrapper's view says of the member that a hub has sent it to.
import type { MemberWait } from '../api';
import type { Wrapper } from '../model';

/** Where a hub's wrapper is. All are undefined in a cluster that is no hub. */
export interface WrapperPlacement {
  /** The member that runs it, or that ran it to its end. */
  member?: string;
  /** Since when the hub has not seen that member. The rest is as last seen. */
  unknownSince?: string;
  /** While it waits, why each member does not take it. */
  memberReasons?: MemberWait[];
}

export function viewPlacement({
  record,
  suspended,
}: Wrapper): WrapperPlacement {
  const { phase, placement, waiting } = record;
  const waits = phase === 'Queued' && !suspended;
  return {
    member: placement?.member,
    unknownSince: phase === 'Finished' ? undefined : placement?.unknownSince,
    memberReasons: waits ? waiting?.members : undefined,
  };
}

interface Words<Stage> {
  stage: Stage;
  reason?: string;
  message: string;
}

/** What was last seen of a member that is out of sight must not pass for the present. */
export function unlessOutOfSight<Stage extends string>(
  seen: Words<Stage>,
  { member, unknownSince }: WrapperPlacement,
): Words<Stage | 'Unknown'> {
  if (!unknownSince) return seen;
  const reason = 'MemberUnreachable';
  const lost = `The hub has not seen the member ${member} since ${unknownSince.replace(/\.\d+/, '')}.`;
  if (seen.stage === 'Deleting') {
    const message = `${lost} It goes when its copy there is seen to be gone.`;
    return { stage: seen.stage, reason, message };
  }
  return {
    stage: 'Unknown',
    reason,
    message: `${lost} It was ${seen.stage.toLowerCase()} then, and may still be. It stays there until the member is back, or its work is moved.`,
  };
}

/** A wrapper by the name that commands take, and its member. */
interface Placed extends WrapperPlacement {
  namespace: string;
  name: string;
  group?: string;
}

/** The command that prints a wrapper's logs, or those that are kept of one attempt. */
export function logsCommand(
  { namespace, name, group }: Placed,
  attempt?: number,
): string {
  const which = attempt === undefined ? '' : ` --attempt ${attempt}`;
  return `kubectl mcad logs ${group ? `aw.${group}/` : ''}${name} -n ${namespace}${which}`;
}

/** What stands in place of the pods of a wrapper that is on a member. */
export function describePodsElsewhere(wrapper: Placed): {
  words: string;
  command: string;
} {
  const { member, unknownSince } = wrapper;
  const where = unknownSince
    ? `Its pods were on the member ${member}, and their counts are as last seen.`
    : `Its pods are on the member ${member}.`;
  return {
    words: `${where} Their logs take your own credentials for that cluster:`,
    command: logsCommand(wrapper),
  };
}
