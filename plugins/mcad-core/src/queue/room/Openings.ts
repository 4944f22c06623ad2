import { addResources, type Resources } from '../../placement';
import { Follower, type Journal } from './Journal';
import { emptiness, slotsFor, type NodeRoom } from './nodeRoom';
import type { Pool } from './Pool';

export interface Opening {
  room: NodeRoom;
  slots: number;
  emptiness: number;
}

/** Where in a pool pods of one size have room. */
export class Openings extends Follower {
  /** How many such pods fit at once. */
  total = 0;
  readonly byRoom = new Map<NodeRoom, Opening>();
  private closest?: { room: NodeRoom; gap: number };

  constructor(
    journal: Journal,
    readonly pool: Pool,
    private readonly requests: Resources,
  ) {
    super(journal);
  }

  override catchUp(): this {
    this.pool.catchUp();
    return super.catchUp();
  }

  /** With every slot filled, what is left on the node that comes closest to one more pod. */
  leftOnClosestNode(): Resources {
    if (!this.closest) {
      for (const room of this.pool.members.keys()) this.compare(room);
    }
    const room = this.closest?.room;
    const slots = (room && this.byRoom.get(room)?.slots) ?? 0;
    return addResources(new Map(room?.free), this.requests, -slots);
  }

  protected override all(): Iterable<NodeRoom> {
    return this.pool.members.keys();
  }

  protected clear(): void {
    this.total = 0;
    this.byRoom.clear();
    this.closest = undefined;
  }

  protected update(room: NodeRoom): void {
    const isMember = this.pool.members.has(room);
    const slots = isMember ? slotsFor(room.free, this.requests) : 0;
    this.total += slots - (this.byRoom.get(room)?.slots ?? 0);
    if (slots > 0) {
      const score = emptiness(room, this.requests);
      this.byRoom.set(room, { room, slots, emptiness: score });
    } else {
      this.byRoom.delete(room);
    }
    const { closest } = this;
    if (
      closest?.room === room &&
      (!isMember || this.gapOf(room) > closest.gap)
    ) {
      this.closest = undefined;
    } else if (closest && isMember) {
      this.compare(room);
    }
  }

  private compare(room: NodeRoom): void {
    const gap = this.gapOf(room);
    const best = this.closest;
    if (
      !best ||
      gap < best.gap ||
      (gap === best.gap && room.name < best.room.name)
    ) {
      this.closest = { room, gap };
    }
  }

  /** What one more pod lacks, in pods' worth of each resource. */
  private gapOf(room: NodeRoom): number {
    const wanted = (this.byRoom.get(room)?.slots ?? 0) + 1;
    let gap = 0;
    for (const [resource, amount] of this.requests) {
      if (amount <= 0n) continue;
      const there = Number(room.free.get(resource) ?? 0n) / Number(amount);
      gap += Math.max(0, wanted - there);
    }
    return gap;
  }
}
