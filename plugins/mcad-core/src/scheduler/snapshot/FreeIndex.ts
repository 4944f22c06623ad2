import { isExclusive, type Resources } from '../../placement';
import type { NodeInfo } from './nodeInfo';

const magnitudeOf = (amount: bigint) => Math.floor(Math.log2(Number(amount)));

/** Nodes by how much of each resource is free, so that a search of a full cluster looks at few. */
export class FreeIndex {
  /** By resource, and then by the power of two of the amount. */
  private readonly buckets = new Map<string, Set<NodeInfo>[]>();
  private readonly filedIn = new Map<NodeInfo, Set<NodeInfo>[]>();
  private readonly changed = new Set<NodeInfo>();

  /** It is read again only when someone asks. One that has gone goes at once, since nobody may ever ask. */
  note(info: NodeInfo, isPresent: boolean): void {
    if (isPresent) this.changed.add(info);
    else this.forget(info);
  }

  /** Groups that hold every node with enough for one such pod, and some others. */
  candidatesFor(requests: Resources): ReadonlySet<NodeInfo>[] | undefined {
    if (this.changed.size > 0) this.catchUp();
    let best: Set<NodeInfo>[] | undefined;
    let fewest = Infinity;
    for (const [resource, amount] of requests) {
      if (amount <= 0n || isExclusive(resource)) continue;
      const groups =
        this.buckets.get(resource)?.slice(magnitudeOf(amount)) ?? [];
      const size = groups.reduce((sum, group) => sum + group.size, 0);
      if (size < fewest) [best, fewest] = [groups, size];
    }
    return best;
  }

  private forget(info: NodeInfo): void {
    for (const bucket of this.filedIn.get(info) ?? []) bucket.delete(info);
    this.filedIn.delete(info);
    this.changed.delete(info);
  }

  /** Most changes have been rolled back by now, and move nothing. */
  private catchUp(): void {
    for (const info of this.changed) {
      const [before = [], now] = [
        this.filedIn.get(info),
        this.bucketsFor(info),
      ];
      for (const bucket of before)
        if (!now.includes(bucket)) bucket.delete(info);
      for (const bucket of now) if (!before.includes(bucket)) bucket.add(info);
      this.filedIn.set(info, now);
    }
    this.changed.clear();
  }

  private bucketsFor({ free }: NodeInfo): Set<NodeInfo>[] {
    const found: Set<NodeInfo>[] = [];
    for (const [resource, amount] of free) {
      if (amount <= 0n) continue;
      let all = this.buckets.get(resource);
      if (!all) this.buckets.set(resource, (all = []));
      const magnitude = magnitudeOf(amount);
      while (all.length <= magnitude) all.push(new Set());
      found.push(all[magnitude] as Set<NodeInfo>);
    }
    return found;
  }
}
