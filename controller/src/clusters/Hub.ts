// The members and their loops while this replica leads, and which change wakes which of them.
import {
  elderTwinOf,
  Members,
  memberAtWork,
  readWrapper,
  restoreSettlesAt,
  withPlacement,
  wrapperKeyOfPod,
  type AppWrapper,
  type MemberCluster,
  type MemberSummary,
  type Pod,
  type Wrapper,
  type WrapperStep,
} from '@mcad/core';
import { type AdmissionLoop } from '../queue/admission/AdmissionLoop';
import type { WrapperCache } from '../queue/caches/WrapperCache';
import type { Runtime } from '../runtime/Component';
import { pause } from '../runtime/signals';
import { CopyLoop } from './CopyLoop';
import type { CopyLoopParts } from './CopyLoopParts';
import type { HubCaches } from './hubCaches';
import { Member, type MemberSurroundings } from './Member';
import { MemberWriter } from './MemberWriter';

/** One member that does not answer must not keep the first cycle waiting for longer. */
const FIRST_CYCLE_PATIENCE_MS = 3000;
const LOOK_EVERY_MS = 25;

export interface HubParts {
  caches: HubCaches;
  wrappers: WrapperCache;
  /** These two are made after the hub, since they need it. */
  admissions(): AdmissionLoop;
  statuses(): CopyLoopParts['statuses'];
}

const claimOf = ({ object, standing, link }: Member) => ({
  object,
  has: standing.clusterId,
  reaches: link?.finding?.clusterId,
});

export class Hub {
  readonly contents: Members;
  private readonly members = new Map<string, Member>();
  private readonly loops = new Map<string, CopyLoop>();
  private readonly writer: MemberWriter;
  private readonly stopping = new Set<Promise<void>>();
  private subscriptions: (() => void)[] = [];
  private summaries?: MemberSummary[];

  constructor(
    private readonly runtime: Runtime,
    private readonly parts: HubParts,
  ) {
    this.contents = new Members(parts.caches.hubId, runtime.options.placement);
    this.writer = new MemberWriter(runtime, {
      hubId: parts.caches.hubId,
      cache: parts.caches.members,
      member: name => this.members.get(name),
      summaryOf: name => this.summary().find(each => each.name === name),
      hasWork: name =>
        parts.wrappers.list().some(w => memberAtWork(readWrapper(w)) === name),
      hasCopies: name => this.loopOf(name).hasCopies(),
    });
  }

  /** Resolves once each member has answered or failed. Otherwise the first cycle would favour the quickest. */
  async start(leadership: AbortSignal): Promise<void> {
    const { caches, wrappers } = this.parts;
    const updateAll = () => {
      for (const each of this.members.values()) each.update(each.object);
    };
    this.subscriptions = [
      caches.members.onChange((was, is) => this.onMember(was, is)),
      caches.secrets.onChange(updateAll),
      wrappers.onChange((was, is) => this.onOriginal(was, is)),
    ];
    for (const object of caches.members.list())
      this.onMember(undefined, object);
    const giveUpAt = performance.now() + FIRST_CYCLE_PATIENCE_MS;
    const isAwaited = ({ standing }: Member) =>
      standing.state === 'Connecting' && !standing.unreachableSince;
    while (
      [...this.members.values()].some(isAwaited) &&
      performance.now() < giveUpAt &&
      !leadership.aborted
    ) {
      await pause(LOOK_EVERY_MS, leadership);
    }
  }

  setPaused(paused: boolean): void {
    this.writer.queue.setPaused(paused);
    for (const loop of this.loops.values()) loop.setPaused(paused);
  }

  async stop(): Promise<void> {
    for (const unsubscribe of this.subscriptions) unsubscribe();
    await Promise.all([
      this.writer.queue.stop(),
      ...[...this.loops.values()].map(loop => loop.stop()),
      ...[...this.members.values()].map(member => member.stop()),
      ...this.stopping,
    ]);
  }

  /** Hands a wrapper that has been placed to the loop of its member. */
  wake(object: AppWrapper): void {
    const name = object.status?.mcad?.placement?.member;
    if (name) this.loopOf(name).wake(object);
  }

  /** Has the write that admits a queued wrapper record the member that the cycle chose. */
  place(wrapper: Wrapper, step: WrapperStep): WrapperStep {
    const verdict = this.parts.admissions().verdictOn(wrapper);
    const member = (verdict?.admit && verdict.assignment?.cluster) || '';
    const clusterId = this.members.get(member)?.standing.clusterId ?? '';
    return withPlacement(step, { member, clusterId });
  }

  clientOf(member: string) {
    return this.members.get(member)?.link?.client;
  }

  afterCycle(): void {
    this.summaries = undefined;
    for (const name of this.members.keys()) this.writer.queue.add(name);
  }

  /** As of the latest cycle. */
  summary(): MemberSummary[] {
    this.summaries ??= this.parts.admissions().summary()?.members;
    return this.summaries ?? [];
  }

  private loopOf(name: string): CopyLoop {
    let loop = this.loops.get(name);
    if (!loop) {
      loop = new CopyLoop(name, this.runtime, {
        hubId: this.contents.hubId,
        wrappers: this.parts.wrappers,
        statuses: this.parts.statuses(),
        member: () => this.members.get(name),
        onRefusal: () => this.writer.queue.add(name),
      });
      loop.setPaused(!this.runtime.caches.connected);
      this.loops.set(name, loop);
    }
    return loop;
  }

  private surroundings(): MemberSurroundings {
    const admissions = this.parts.admissions();
    return {
      caches: this.parts.caches,
      members: this.contents,
      elderTwinOf: member =>
        elderTwinOf(claimOf(member), [...this.members.values()].map(claimOf)),
      hasWorkBeyond: ({ name }, clusterId) =>
        this.parts.wrappers
          .list()
          .map(readWrapper)
          .some(
            each =>
              memberAtWork(each) === name &&
              each.record.placement?.clusterId !== clusterId,
          ),
      onStanding: ({ name }) => this.loopOf(name).wakeAll(),
      onChange: admissions.request,
      onWrapper: ({ name }, was, is) => {
        this.loopOf(name).onCopy(was, is);
        admissions.capacityChanged();
      },
      onPod: was => this.onPod(was),
    };
  }

  private onMember(previous?: MemberCluster, current?: MemberCluster): void {
    const name = (current ?? previous)?.metadata.name ?? '';
    const known = this.members.get(name);
    if (known && known.object.metadata.uid !== current?.metadata.uid) {
      this.remove(known);
    }
    if (current) {
      const member =
        this.members.get(name) ??
        new Member(current, this.runtime, this.surroundings());
      this.members.set(name, member);
      member.update(current);
      this.writer.queue.add(name);
    }
    const bearing = (object?: MemberCluster) =>
      JSON.stringify([
        object?.metadata.uid,
        object?.metadata.annotations,
        object?.metadata.deletionTimestamp,
      ]);
    if (bearing(previous) !== bearing(current)) this.loopOf(name).wakeAll();
  }

  private remove(member: Member): void {
    this.members.delete(member.name);
    const stopped = member.stop().finally(() => this.stopping.delete(stopped));
    this.stopping.add(stopped);
    this.contents.removeMember(member.name);
    this.parts.admissions().request();
  }

  private onOriginal(previous?: AppWrapper, current?: AppWrapper): void {
    const [was, is] = [previous, current].map(each => each?.status?.mcad);
    const hasEnded =
      was?.placement?.id !== is?.placement?.id || is?.phase === 'Finished';
    if (previous && was?.placement && hasEnded) {
      this.loopOf(was.placement.member).lookForStray(previous);
    }
    if (previous?.metadata.uid !== current?.metadata.uid)
      this.lookEverywhere(previous, current);
    if (current) this.wake(current);
  }

  /** Any member may keep a copy for the data of one that has gone, or have the former copy of one that is restored. */
  private lookEverywhere(gone?: AppWrapper, come?: AppWrapper): void {
    const object = gone ?? (come && restoreSettlesAt(come) && come);
    if (!object) return;
    for (const name of this.members.keys())
      this.loopOf(name).lookForStray(object);
  }

  private onPod(previous?: Pod): void {
    this.parts.admissions().capacityChanged();
    const key = previous && wrapperKeyOfPod(previous);
    for (const owner of key ? this.parts.wrappers.ownersOf(key) : []) {
      this.wake(owner);
    }
  }
}
