import type { Node } from '../../kube';
import { whyNotStart, type NodeRules, type Resources } from '../../placement';
import { Follower, type Journal } from './Journal';
import { isUsable, type NodeRoom } from './nodeRoom';

/** The usable nodes that any of these rules allow, and what they have free together. */
export class Pool extends Follower {
  readonly free = new Map<string, bigint>();
  /** With what each had free when it was counted. */
  readonly members = new Map<NodeRoom, Resources>();
  readonly ruledOut = new Set<NodeRoom>();
  private readonly judged = new Map<NodeRoom, Node>();

  constructor(
    journal: Journal,
    private readonly rules: readonly NodeRules[],
  ) {
    super(journal);
  }

  protected clear(): void {
    for (const each of [this.free, this.members, this.ruledOut, this.judged]) {
      each.clear();
    }
  }

  protected update(room: NodeRoom): void {
    const counted = this.members.get(room);
    const isMember =
      this.judged.get(room) === room.node ? !!counted : this.judge(room);
    if (counted) this.count(counted, -1n);
    if (isMember) {
      this.count(room.free, 1n);
      this.members.set(room, room.free);
    } else {
      this.members.delete(room);
    }
  }

  private judge(room: NodeRoom): boolean {
    const { node } = room;
    this.ruledOut.delete(room);
    this.judged.delete(room);
    if (!node) return false;
    this.judged.set(room, node);
    const isAllowed =
      isUsable(node) && this.rules.some(rules => !whyNotStart(rules, node));
    if (!isAllowed) this.ruledOut.add(room);
    return isAllowed;
  }

  private count(free: Resources, sign: bigint): void {
    for (const [resource, amount] of free) {
      if (amount <= 0n) continue;
      this.free.set(resource, (this.free.get(resource) ?? 0n) + sign * amount);
    }
  }
}
