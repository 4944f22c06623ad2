import type { NodeRoom } from './nodeRoom';

/** Beyond this, reading every node again is no slower than catching up. */
const LONGEST = 16_384;

/** Which nodes have changed, so that a sum over all nodes need look only at those. */
export class Journal {
  private entries: NodeRoom[] = [];
  private dropped = 0;

  constructor(readonly rooms: ReadonlyMap<string, NodeRoom>) {}

  get end(): number {
    return this.dropped + this.entries.length;
  }

  note(room: NodeRoom): void {
    if (this.entries.push(room) < LONGEST) return;
    this.entries = this.entries.slice(LONGEST / 2);
    this.dropped += LONGEST / 2;
  }

  /** Undefined when a reader had better start afresh. */
  since(position: number): NodeRoom[] | undefined {
    return position < this.dropped || this.end - position > this.rooms.size
      ? undefined
      : this.entries.slice(position - this.dropped);
  }
}

/** Something known of all nodes, which is brought up to date when it is asked for. */
export abstract class Follower {
  private position = -1;

  constructor(private readonly journal: Journal) {}

  catchUp(): this {
    if (this.position === this.journal.end) return this;
    const changed = this.journal.since(this.position);
    this.position = this.journal.end;
    if (!changed) this.clear();
    for (const room of changed ?? this.all(this.journal)) this.update(room);
    return this;
  }

  /** The nodes to read after `clear`. */
  protected all(journal: Journal): Iterable<NodeRoom> {
    return journal.rooms.values();
  }

  protected abstract clear(): void;
  protected abstract update(room: NodeRoom): void;
}
