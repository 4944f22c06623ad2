import type { PodSet } from '../../appwrapper/model';
import { addResources } from '../../placement';
import { slotsFor, type NodeRoom, type Share } from './nodeRoom';
import type { Room } from './Room';

/** Whether some pods would fit if others were gone. Asking leaves the nodes as they are. */
export class Vacancy {
  private readonly free = new Map<NodeRoom, Map<string, bigint>>();
  private readonly freed = new Set<readonly Share[]>();
  private readonly sets;

  constructor(
    private readonly room: Room,
    private readonly podSets: readonly PodSet[],
  ) {
    this.sets = podSets
      .filter(set => set.count > 0)
      .map(set => {
        const { members } = room.nodes.poolOf([set]);
        const allows = (node: NodeRoom) =>
          members.has(node) && !set.avoids?.has(node.name);
        return { set, allows, slots: room.nodes.slotsOf(set) };
      });
  }

  /** How many of the pods have no place even by themselves. */
  get missing(): number {
    return this.sets.reduce(
      (sum, { set, slots }) => sum + Math.max(0, set.count - slots),
      0,
    );
  }

  /** With pods of several sizes, each answer of `fits` takes a packing. */
  get isMixed(): boolean {
    return this.sets.length > 1;
  }

  mayUse(room: NodeRoom): boolean {
    return this.sets.some(
      ({ set, allows }) =>
        allows(room) && slotsFor(room.forJobs, set.requests) > 0,
    );
  }

  vacate(shares: readonly Share[]): void {
    this.freed.add(shares);
    for (const share of shares) this.change(share, 1);
  }

  /** Undoes `vacate`, given the same list. */
  reoccupy(shares: readonly Share[]): void {
    this.freed.delete(shares);
    for (const share of shares) this.change(share, -1);
  }

  fits(): boolean {
    if (this.missing > 0) return false;
    if (!this.isMixed) return true;
    const { room, podSets } = this;
    return room.without([...this.freed].flat(), () => room.fits(podSets));
  }

  private change({ room, requests, count }: Share, sign: 1 | -1): void {
    const affected = this.sets.filter(({ allows }) => allows(room));
    if (affected.length === 0) return;
    const free = this.free.get(room) ?? new Map(room.free);
    this.free.set(room, free);
    for (const each of affected)
      each.slots -= slotsFor(free, each.set.requests);
    addResources(free, requests, sign * count);
    for (const each of affected)
      each.slots += slotsFor(free, each.set.requests);
  }
}
