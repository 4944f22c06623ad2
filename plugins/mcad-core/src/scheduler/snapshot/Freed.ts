import { Totals, type Limit, type LimitUsage } from '../limits/limit';
import type { AdmittedWorkload } from '../workload';
import type { NodeInfo } from './nodeInfo';
import type { Snapshot } from './Snapshot';

/** What some workloads take. One sum serves the many that ask whether their going would help. */
export class Freed implements LimitUsage {
  readonly byNode = new Totals<NodeInfo>();
  private readonly byLimit = new Totals<string>();

  constructor(
    readonly snapshot: Snapshot,
    workloads: Iterable<AdmittedWorkload>,
  ) {
    for (const workload of workloads) {
      const { nodes } = snapshot.cluster(workload.cluster);
      nodes.sumByNode(snapshot.podsOf(workload), 1, this.byNode);
      for (const { limit, amounts } of workload.charges)
        this.byLimit.add(limit.key, amounts, 1);
    }
  }

  /** Once they have gone. */
  used(limit: Limit, resource: string): bigint {
    const freed = this.byLimit.get(limit.key)?.get(resource) ?? 0n;
    return this.snapshot.used(limit, resource) - freed;
  }
}
