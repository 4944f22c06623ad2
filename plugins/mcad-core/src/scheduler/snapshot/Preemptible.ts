// The admitted work that may be evicted, filed by where it is in the quota trees.
import type { QuotaNode } from '../../quota/forest';
import type { QuotaRequest } from '../limits/quotaTree';
import type { AdmittedWorkload } from '../workload';

/** Work of one priority and lane, which the quota trees treat alike. */
export interface RunningGroup {
  members: Set<AdmittedWorkload>;
  priority: number;
  quota: QuotaRequest;
}

export class Preemptible {
  readonly groups = new Map<string, RunningGroup>();
  readonly #below = new Map<QuotaNode, RunningGroup[]>();

  /** With those of the node itself, in no order. */
  below(node: QuotaNode): readonly RunningGroup[] {
    return this.#below.get(node) ?? [];
  }

  file(workload: AdmittedWorkload, isPresent: boolean): void {
    const { priority, quota, predatesUpgrade } = workload;
    const key = `${priority} ${quota.lane} ${[...quota.amounts.keys()]} ${quota.predates} ${!predatesUpgrade}`;
    let group = this.groups.get(key);
    if (!group) {
      this.groups.set(key, (group = { members: new Set(), priority, quota }));
      for (const list of this.listsOf(group)) list.push(group);
    }
    if (isPresent) group.members.add(workload);
    else group.members.delete(workload);
    if (group.members.size > 0) return;
    this.groups.delete(key);
    for (const list of this.listsOf(group)) list.splice(list.indexOf(group), 1);
  }

  private listsOf({ quota }: RunningGroup): RunningGroup[][] {
    return quota.leaves.flatMap(({ path }) =>
      path.map(node => {
        const list = this.#below.get(node) ?? [];
        this.#below.set(node, list);
        return list;
      }),
    );
  }
}
