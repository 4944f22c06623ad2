import { addResources, type Resources } from '../../placement';
import type { PodsOnNode } from '../assignment';
import {
  isWithinLimits,
  Totals,
  type Charge,
  type Limit,
  type LimitUsage,
} from '../limits/limit';
import type { AdmittedWorkload } from '../workload';
import type { ExtraCapacity, NodeInfo } from './nodeInfo';
import type { Snapshot } from './Snapshot';

type Work = readonly AdmittedWorkload[];

const CHARGED_AT_A_TIME = 32;

/** A search reads few of the nodes, so each sum is made when it is first read. */
class FreedOnNodes implements ExtraCapacity {
  private readonly byNode = new Map<
    NodeInfo,
    { pods: PodsOnNode[]; sum?: Resources }
  >();

  constructor(
    private readonly snapshot: Snapshot,
    work: Work,
  ) {
    snapshot.noteWeighed(work.length);
    for (const workload of work) {
      const { byName } = snapshot.cluster(workload.cluster).nodes;
      for (const each of snapshot.podsOf(workload)) {
        const info = byName.get(each.node);
        const known = info && this.byNode.get(info);
        if (known) known.pods.push(each);
        else if (info) this.byNode.set(info, { pods: [each], sum: undefined });
      }
    }
  }

  has(info: NodeInfo): boolean {
    return this.byNode.has(info);
  }

  keys(): Iterable<NodeInfo> {
    this.snapshot.noteWeighed(this.byNode.size);
    return this.byNode.keys();
  }

  get(info: NodeInfo): Resources | undefined {
    const known = this.byNode.get(info);
    if (!known) return undefined;
    return (known.sum ??= known.pods.reduce(
      (sum, { requests, count }) => addResources(sum, requests, count),
      new Map<string, bigint>(),
    ));
  }
}

/** What some workloads take. One serves the many that ask whether their going would help. */
export class Freed implements LimitUsage {
  readonly byNode: ExtraCapacity;
  /** Of the first `charged` workloads. */
  private readonly byLimit = new Totals<string>();
  private charged = 0;
  private readonly soFar: LimitUsage = {
    used: (limit, resource) =>
      this.snapshot.used(limit, resource) -
      (this.byLimit.get(limit.key)?.get(resource) ?? 0n),
  };

  /** `residents` are those of them that are on the nodes in question. */
  constructor(
    readonly snapshot: Snapshot,
    private readonly work: Work,
    residents = work,
  ) {
    this.byNode = new FreedOnNodes(snapshot, residents);
  }

  /** Once they have gone. */
  used(limit: Limit, resource: string): bigint {
    this.chargeUpTo(this.work.length);
    return this.soFar.used(limit, resource);
  }

  /** Whether these would then be within their limits. It adds up no more of the work than that takes. */
  allows(charges: readonly Charge[]): boolean {
    while (!isWithinLimits(this.soFar, charges)) {
      if (this.charged >= this.work.length) return false;
      this.chargeUpTo(this.charged + CHARGED_AT_A_TIME);
    }
    return true;
  }

  private chargeUpTo(count: number): void {
    for (; this.charged < count; this.charged++) {
      for (const { limit, amounts } of this.work[this.charged]?.charges ?? [])
        this.byLimit.add(limit.key, amounts, 1);
    }
  }
}
