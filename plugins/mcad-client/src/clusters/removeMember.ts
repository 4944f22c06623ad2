import {
  COPY_LABELS,
  LEAVE_DATA_ANNOTATION,
  MEMBER_CLUSTERS,
  viewMember,
  type MemberCluster,
} from '@mcad/core';
import { ConfigError, isApiError, SECRETS, type KubeClient } from '@mcad/kube';
import { controllerNamespace } from '../doctor/controller';
import { accountName, clusterIdOf, pruneAccount, secretName } from './account';
import { actOnMember } from './actOnMember';
import { ChangeWriter, type Change, type ChangeOptions } from './ChangeWriter';
import { HUB_ACCOUNT_LABEL } from './hubAccount';
import type { MemberContexts } from './MemberContexts';
import { MemberError } from './MemberError';
import { poll } from './poll';
import { findMember } from './readMembers';
import { dataOnMember, describeWork, workOnMember } from './workOnMember';

/** Options of `removeMember`. */
export interface RemovalOptions extends ChangeOptions {
  /** Finds the caller's own way to the member, to delete the account there. */
  contexts: MemberContexts;
  /** Cordon it and wait for its work to end, where it would else be refused. */
  wait?: boolean;
  /** Ends the waiting. */
  signal: AbortSignal;
  secretNamespace?: string;
  /** Is told what is being waited for, each time that changes. */
  onProgress?(message: string): void;
}

/** What `removeMember` did. */
export interface RemovedMember {
  name: string;
  dryRun: boolean;
  /**
   * `absent`: there was no such member. `draining` and `deleting`: the time ran out while it
   * had work, or before the hub had let it go.
   */
  outcome: 'removed' | 'absent' | 'draining' | 'deleting';
  /** The wrappers that are still at work there, as `namespace/name`. */
  work: string[];
  changes: Change[];
  warnings: string[];
}

function hasWork(member: MemberCluster, work: string[]): MemberError {
  const { name, unreachableSince } = viewMember(member);
  const ways = unreachableSince
    ? `The hub cannot see it, so that work ends only when it is back. To send it back to the queue:\n  kubectl mcad clusters evacuate ${name}`
    : 'Add --wait to cordon it and wait for that to end. To move the work now, cordon it and requeue those wrappers.';
  return new MemberError(
    'HasWork',
    `${name} still has ${describeWork(work)}, so nothing was changed.\n${ways}`,
  );
}

class Removal {
  readonly result: RemovedMember;
  private readonly changeOptions: ChangeOptions;

  constructor(
    private readonly hub: KubeClient,
    private readonly name: string,
    private readonly options: RemovalOptions,
  ) {
    const { dryRun = false, onChange } = options;
    this.result = {
      name,
      dryRun,
      outcome: 'absent',
      work: [],
      changes: [],
      warnings: [],
    };
    this.changeOptions = {
      dryRun,
      onChange: change => {
        this.result.changes.push(change);
        onChange?.(change);
      },
    };
  }

  /** The hub needs its credentials to the last, so they go only after the member has. */
  async run(): Promise<void> {
    const { hub, name, result } = this;
    const member = await findMember(hub, name);
    const hubId = await clusterIdOf(hub);
    const onHub = new ChangeWriter(hub, 'hub', this.changeOptions);
    const namespace =
      this.options.secretNamespace ?? (await controllerNamespace(hub));
    const ref = { namespace, name: secretName(name) };
    const secret = await hub.find(SECRETS, ref, { metadataOnly: true });
    if (member) {
      result.outcome = await this.retire(member, onHub);
      if (result.outcome !== 'removed') return;
      this.warnOfLeftovers(member, hubId);
    }
    if (secret?.metadata.labels?.[HUB_ACCOUNT_LABEL])
      await onHub.delete(SECRETS, secret);
    const isOurs = !member || member.spec.kubeconfigSecret === ref.name;
    if (isOurs) await this.deleteAccount(accountName(hubId, name), member);
  }

  private async retire(member: MemberCluster, onHub: ChangeWriter) {
    const { hub, name, result } = this;
    const { wait, signal, dryRun } = this.options;
    result.work = await workOnMember(hub, name);
    if (result.work.length) {
      if (!wait) throw hasWork(member, result.work);
      if (!dryRun && !(await this.drain())) return 'draining';
    }
    const withData = await dataOnMember(hub, name);
    if (withData.length) {
      this.warn(
        `the data of ${describeWork(withData)} stays on that cluster. They run again only if it is added again, or without their data if they get the annotation ${LEAVE_DATA_ANNOTATION}=${name}.`,
      );
    }
    await onHub.delete(MEMBER_CLUSTERS, member);
    const isGone = async () =>
      (await findMember(hub, name))?.metadata.uid !== member.metadata.uid;
    return dryRun || (await poll(isGone, signal)) ? 'removed' : 'deleting';
  }

  /** Unlike a deletion, a cordon can be taken back if the person gives up. */
  private async drain(): Promise<boolean> {
    const { hub, name, result } = this;
    const { signal, onProgress } = this.options;
    await actOnMember(hub, name, 'cordon');
    let told: string | undefined;
    return poll(async () => {
      result.work = await workOnMember(hub, name);
      if (!result.work.length) return true;
      const message = `${name} is cordoned. Waiting for ${describeWork(result.work)}.`;
      if (message !== told) onProgress?.(message);
      told = message;
      return false;
    }, signal);
  }

  private warnOfLeftovers(member: MemberCluster, hubId: string) {
    const { kubeconfigSecret } = member.spec;
    if (member.status?.unreachableSince && member.status.clusterId) {
      this.warn(
        `the hub cannot see it, and may have left copies there. Once it is back, delete them, and any volume claims that they have, on that cluster: kubectl delete aw -A -l ${COPY_LABELS.hub}=${hubId}`,
      );
    }
    if (kubeconfigSecret !== secretName(this.name)) {
      this.warn(
        `its Secret ${kubeconfigSecret} and that account were not made by "clusters add", and are left alone.`,
      );
    }
  }

  /** The account's name holds the hub's and the member's, so on another cluster nothing matches. */
  private async deleteAccount(account: string, member?: MemberCluster) {
    const { name } = this;
    try {
      const { queueStatusUid } = member?.status ?? {};
      const client = await this.options.contexts.reach({
        name,
        queueStatusUid,
      });
      await pruneAccount(
        new ChangeWriter(client, 'member', this.changeOptions),
        account,
      );
    } catch (error) {
      const isExpected =
        isApiError(error) ||
        error instanceof MemberError ||
        error instanceof ConfigError;
      if (!isExpected) throw error;
      const isUnknown =
        error instanceof MemberError && error.reason === 'NoContext';
      if (!member && isUnknown) return;
      this.warn(
        `the hub's account ${account} may still be on the member (${error.message}). To delete it: kubectl mcad clusters remove ${name} --member-context CONTEXT`,
      );
    }
  }

  private warn(message: string) {
    this.result.warnings.push(message);
    this.options.onWarning?.(message);
  }
}

/**
 * Removes a member and what `addMember` made for it. For one that is gone, it cleans up the rest.
 *
 * @throws MemberError if wrappers are at work there, and the caller will not wait.
 */
export async function removeMember(
  hub: KubeClient,
  name: string,
  options: RemovalOptions,
): Promise<RemovedMember> {
  const removal = new Removal(hub, name, options);
  await removal.run();
  return removal.result;
}
