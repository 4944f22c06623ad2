import {
  actionRecord,
  MEMBER_ACTION_PLANS,
  MEMBER_CLUSTERS,
  seenOfMember,
  viewMember,
  type MemberCluster,
} from '@mcad/core';
import type { KubeClient } from '@mcad/kube';
import { ActionRefused } from '../actions/ActionRefused';
import { refuseIfChanged } from '../actions/refuseIfChanged';
import { getMember } from './readMembers';
import { retryOnConflict } from '../actions/retryOnConflict';

/** Options of `actOnMember`. */
export interface MemberActionOptions {
  /** Recorded on the member, for a client that acts under a shared account. */
  author?: string;
  /** The member that the person saw. Another of the same name is left alone. */
  uid?: string;
  /** From `seenOfMember`, the state that the person saw. In any other it is left alone. */
  seen?: ReturnType<typeof seenOfMember>;
  dryRun?: boolean;
}

/** What `actOnMember` did. */
export interface MemberActionResult {
  /** False if it was already so. */
  changed: boolean;
  message: string;
  warning?: string;
  object: MemberCluster;
}

async function tryOnce(
  client: KubeClient,
  name: string,
  action: keyof typeof MEMBER_ACTION_PLANS,
  { author, uid, seen, dryRun }: MemberActionOptions,
): Promise<MemberActionResult> {
  const found = await getMember(client, name);
  if (uid !== undefined && uid !== found.metadata.uid) {
    throw new ActionRefused(
      'Changed',
      'It has been removed, and another member has its name.',
    );
  }
  const view = viewMember(found);
  const { applies, isSo, reason = '', warning } = view.actions[action];
  if (isSo) return { changed: false, message: reason, object: found };
  refuseIfChanged(seen, seenOfMember(view));
  if (!applies) throw new ActionRefused('NotApplicable', reason);
  const { message, spec, annotations } = MEMBER_ACTION_PLANS[action];
  const metadata = {
    resourceVersion: found.metadata.resourceVersion,
    annotations: {
      ...annotations,
      ...actionRecord(action, author, Date.now()),
    },
  };
  const object = dryRun
    ? found
    : await client.patch<MemberCluster>(
        MEMBER_CLUSTERS,
        { name },
        { metadata, spec },
      );
  return { changed: true, message, warning, object };
}

/** Cordons, uncordons or evacuates a member. Throws `ActionRefused`, or `QueueError` for its name. */
export async function actOnMember(
  client: KubeClient,
  name: string,
  action: keyof typeof MEMBER_ACTION_PLANS,
  options: MemberActionOptions = {},
): Promise<MemberActionResult> {
  return retryOnConflict(() => tryOnce(client, name, action, options));
}
