// Keeps each MemberCluster's status, finalizer and order to move up to date.
import { isApiError, type WatchCache } from '@mcad/kube';
import {
  isUnreachable,
  MEMBER_CLUSTERS,
  memberMetadataChange,
  memberStatus,
  sameJson,
  type MemberCluster,
  type MemberSummary,
} from '@mcad/core';
import type { Runtime } from '../runtime/Component';
import { logFailure } from '../runtime/logFailure';
import { WorkQueue } from '../runtime/WorkQueue';
import { writeStatus } from '../runtime/writeStatus';
import type { Member } from './Member';

/** For figures. A change of state is written at once. */
const BETWEEN_WRITES_MS = 2000;

export interface MemberWriterParts {
  hubId: string;
  cache: WatchCache<MemberCluster>;
  member(name: string): Member | undefined;
  /** As of the latest scheduling cycle. */
  summaryOf(name: string): MemberSummary | undefined;
  hasWork(name: string): boolean;
  hasCopies(name: string): boolean;
}

export class MemberWriter {
  readonly queue: WorkQueue;
  private readonly lookedAt = new WeakMap<Member, number>();

  constructor(
    private readonly runtime: Runtime,
    private readonly parts: MemberWriterParts,
  ) {
    this.queue = new WorkQueue({
      workers: { urgent: 0, routine: 2 },
      work: name => this.takeTurn(name),
      onError: logFailure(runtime.log, 'member'),
    });
  }

  /** Each write comes back as a change, which brings the next turn. */
  private async takeTurn(name: string): Promise<number | undefined> {
    const member = this.parts.member(name);
    if (!member) return undefined;
    const metadata = memberMetadataChange(member.object, member.standing, {
      hubId: this.parts.hubId,
      hasWork: () => this.parts.hasWork(name),
      hasCopies: () => this.parts.hasCopies(name),
    });
    if (!metadata) return this.report(member);
    const { resourceVersion } = member.object.metadata;
    const body = { metadata: { ...metadata, resourceVersion } };
    try {
      this.parts.cache.noteWrite(
        await this.runtime.client.patch(MEMBER_CLUSTERS, { name }, body),
      );
    } catch (error) {
      if (!isApiError(error, 'NotFound')) throw error;
    }
    return undefined;
  }

  private async report(member: Member): Promise<number | undefined> {
    const { name, object, standing } = member;
    const { state, message } = standing;
    const before = object.status;
    // After a restart, or through a hiccup, what was last known stands until more is.
    if (before && !standing.reachable && !isUnreachable(standing))
      return undefined;
    const dueAt = (this.lookedAt.get(member) ?? 0) + BETWEEN_WRITES_MS;
    if (before?.state === state && dueAt > Date.now()) return dueAt;
    const summary = this.parts.summaryOf(name);
    // The cycle that has seen this state will ask again.
    if (summary?.state !== state) return undefined;
    this.lookedAt.set(member, Date.now());
    const status = memberStatus(object, standing, summary, Date.now());
    if (sameJson(status, before)) return undefined;
    const { client, events } = this.runtime;
    const isWritten = await writeStatus(
      client,
      this.parts.cache,
      object,
      status,
    );
    if (isWritten && state !== before?.state && state !== 'Connecting') {
      events.record(MEMBER_CLUSTERS, object, {
        type: message ? 'Warning' : 'Normal',
        reason: state,
        message: message ?? 'It takes work.',
      });
    }
    return undefined;
  }
}
