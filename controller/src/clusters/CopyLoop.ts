// Takes the wrappers that are placed on one member through their life. Each member has a loop,
// and so workers, of its own: one that hangs holds up no other.
import {
  contactWith,
  hubsOf,
  isCopyFrom,
  isCopyOf,
  isFormerCopyOf,
  isKeptCopy,
  keyOf,
  LEGACY_APP_WRAPPERS,
  nextCopyStep,
  podKeyOfWrapper,
  readWrapper,
  toShelve,
  type AppWrapper,
  type CopyObservation,
  type Wrapper,
} from '@mcad/core';
import { isApiError } from '@mcad/kube';
import { wrapperKey } from '../queue/wrapperKey';
import type { Runtime } from '../runtime/Component';
import { logFailure } from '../runtime/logFailure';
import { WorkQueue } from '../runtime/WorkQueue';
import type { CopyLoopParts } from './CopyLoopParts';
import { CopyRequests, deleteCopy, writeCopy } from './CopyRequests';
import type { MemberLink } from './MemberLink';
import { takeOverCopy } from './takeOverCopy';

const DELETED_COPIES_KEPT = 1000;

export class CopyLoop {
  /** By the `wrapperKey` on the hub. */
  private readonly placed: WorkQueue;
  /** Copies that may belong to no placement, by their key on the member. */
  private readonly strays: WorkQueue;
  private readonly deleted = new Map<string, AppWrapper>();
  /** Strays that the hub may not delete. Anyone on the member can give a wrapper a copy's marks. */
  private readonly forbidden = new WeakSet<AppWrapper>();

  constructor(
    private readonly name: string,
    private readonly runtime: Runtime,
    private readonly parts: CopyLoopParts,
  ) {
    const log = runtime.log.child({ member: name });
    this.placed = new WorkQueue({
      workers: { urgent: 8, routine: 4 },
      work: (key, failures) => this.takeTurn(key, failures),
      onError: logFailure(log, 'wrapper'),
      brake: runtime.client.brake,
    });
    this.strays = new WorkQueue({
      workers: { urgent: 0, routine: 2 },
      work: key => this.sweep(key),
      onError: logFailure(log, 'copy'),
    });
  }

  setPaused(paused: boolean): void {
    this.placed.setPaused(paused);
    this.strays.setPaused(paused);
  }

  async stop(): Promise<void> {
    await Promise.all([this.placed.stop(), this.strays.stop()]);
  }

  wake(object: AppWrapper): void {
    const { phase, placement } = object.status?.mcad ?? {};
    const isOnItsWay = phase === 'Creating' || placement?.withdrawal;
    this.placed.add(wrapperKey(object), isOnItsWay ? 'urgent' : 'routine');
  }

  /** A placement has ended, and may have left a copy behind. */
  lookForStray(object: AppWrapper): void {
    this.strays.add(keyOf(object));
  }

  onCopy(previous?: AppWrapper, current?: AppWrapper): void {
    const copy = current ?? previous;
    if (!copy) return;
    const original = this.originalOf(copy);
    if (!original) {
      if (this.isFromAnyHub(copy)) this.lookForStray(copy);
      return;
    }
    if (!current) this.remember(copy);
    this.wake(original.object);
  }

  /** After a change of the member's health. What was backing off is tried at once. */
  wakeAll(): void {
    this.setPaused(true);
    this.setPaused(!this.runtime.caches.connected);
    for (const object of this.parts.wrappers.list()) {
      if (object.status?.mcad?.placement?.member === this.name)
        this.wake(object);
    }
    for (const copy of this.parts.member()?.link?.wrappers.list() ?? [])
      if (this.isFromAnyHub(copy)) this.lookForStray(copy);
  }

  /** Whether the member has a copy that the hub could still delete. */
  hasCopies(): boolean {
    return this.copies().some(
      copy => !this.forbidden.has(copy) && !this.isKept(copy),
    );
  }

  /** The hub's copies on the member, as far as it knows. */
  private copies(): AppWrapper[] {
    const all = this.parts.member()?.link?.wrappers.list() ?? [];
    return all.filter(each => isCopyFrom(this.parts.hubId, each));
  }

  /** This hub's identity, and those that it had before a restore. */
  private hubs(): string[] {
    const member = this.parts.member();
    return [this.parts.hubId, ...(member ? hubsOf(member.object) : [])];
  }

  private isFromAnyHub(copy: AppWrapper): boolean {
    return this.hubs().some(hub => isCopyFrom(hub, copy));
  }

  /** The wrapper whose copy it was before a restore. */
  private restoredOriginalOf(copy: AppWrapper): Wrapper | undefined {
    const namesakes = this.namesakesOf(copy);
    const isOthers = (each: Wrapper) => isFormerCopyOf(each, this.hubs(), copy);
    return namesakes.every(isOthers)
      ? namesakes.find(each => this.parts.statuses.observe(each).restore)
      : undefined;
  }

  private remember(copy: AppWrapper): void {
    this.deleted.set(copy.metadata.uid, copy);
    const [oldest = ''] = this.deleted.keys();
    if (this.deleted.size > DELETED_COPIES_KEPT) this.deleted.delete(oldest);
  }

  /** Whatever name its member goes by. Either group's wrapper has its copy in the one. */
  private originalOf(copy: AppWrapper): Wrapper | undefined {
    return this.namesakesOf(copy).find(wrapper =>
      isCopyOf(wrapper, this.parts.hubId, copy),
    );
  }

  private namesakesOf(copy: AppWrapper): Wrapper[] {
    const key = keyOf(copy);
    return [key, `${LEGACY_APP_WRAPPERS.group}:${key}`]
      .flatMap(each => this.parts.wrappers.get(each) ?? [])
      .map(readWrapper);
  }

  private isKept(copy: AppWrapper): boolean {
    return isKeptCopy(copy, {
      hubId: this.parts.hubId,
      namesakes: this.namesakesOf(copy),
      isMemberLeaving: !!this.parts.member()?.object.metadata.deletionTimestamp,
    });
  }

  private async sweep(key: string): Promise<number | undefined> {
    const member = this.parts.member();
    const link = member?.standing.reachable ? member.link : undefined;
    const copy = link?.wrappers.get(key);
    if (!link || !copy) return undefined;
    const restored = this.restoredOriginalOf(copy);
    if (restored) return takeOverCopy(this.parts, restored, copy);
    if (isCopyFrom(this.parts.hubId, copy)) await this.putAway(link, copy);
    return undefined;
  }

  private async putAway(link: MemberLink, copy: AppWrapper): Promise<void> {
    const phase = this.originalOf(copy)?.record.phase;
    const isLeaving = this.parts.member()?.object.metadata.deletionTimestamp;
    const isWanted = phase && !(isLeaving && phase === 'Finished');
    if (isWanted || copy.metadata.deletionTimestamp) return;
    if (this.isKept(copy)) {
      const change = !phase && toShelve(copy);
      const written =
        change && (await writeCopy(link, { do: 'changeCopy', copy, change }));
      if (written) link.wrappers.noteWrite(written);
      return;
    }
    await deleteCopy(link, copy).catch(error => {
      if (isApiError(error, 'Forbidden')) {
        this.forbidden.add(copy);
        this.parts.onRefusal();
      }
      if (!isApiError(error, 'NotFound')) throw error;
    });
    const fields = { member: this.name, copy: keyOf(copy) };
    this.runtime.log.info(fields, 'removed a copy that was left behind');
  }

  /** Steps until there is nothing to do. Resolves to when to look again. */
  private async takeTurn(key: string, failures: number) {
    const { wrappers, statuses, hubId } = this.parts;
    const link = this.parts.member()?.link;
    const lastSeen = (uid: string) => this.deleted.get(uid);
    const requests =
      link && new CopyRequests({ link, hubId, lastSeen }, failures);
    const identityOf = (object?: AppWrapper) =>
      `${object?.metadata.uid} ${object?.status?.mcad?.placement?.id}`;
    const first = identityOf(wrappers.get(key));
    for (;;) {
      const object = wrappers.get(key);
      const placement = object?.status?.mcad?.placement;
      // Whatever changed these has also queued another turn.
      const isSame =
        identityOf(object) === first && this.parts.member()?.link === link;
      if (!object || placement?.member !== this.name || !isSame)
        return undefined;
      const wrapper = readWrapper(object);
      const seen = this.observe(wrapper, placement, requests);
      const step = statuses.withCheck(wrapper, nextCopyStep(seen));
      if (step.do === 'rest') {
        statuses.rest(wrapper);
        return step.wakeAt;
      }
      if (step.do === 'setFinalizers') {
        return (await statuses.setFinalizers(object, step.finalizers)).wakeAt;
      }
      if (step.do !== 'write') {
        if (!requests) return undefined;
        await requests.perform(wrapper, step);
        continue;
      }
      const end = await statuses.commit(wrapper, step);
      if (end) return end.wakeAt;
    }
  }

  private observe(
    wrapper: Wrapper,
    placement: CopyObservation['placement'],
    requests: CopyRequests | undefined,
  ): CopyObservation {
    const { moveAfter, memberTimeout } = this.runtime.options;
    const member = this.parts.member();
    const seen = this.parts.statuses.observe(wrapper);
    return {
      ...seen,
      pods:
        member?.link?.pods.byIndex('wrapper', podKeyOfWrapper(wrapper)) ?? [],
      hubId: this.parts.hubId,
      placement,
      member: contactWith(
        placement,
        member && { object: member.object, health: member.standing },
        { moveAfter, now: seen.now },
      ),
      copy: requests?.sighting(wrapper) ?? { is: 'unknown' },
      hasPodsLeft: requests?.hasPodsLeft,
      patience: memberTimeout,
    };
  }
}
