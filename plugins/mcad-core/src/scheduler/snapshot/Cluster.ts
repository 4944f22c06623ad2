import { sameJson } from '../../kube';
import { recovered } from '../../placement';
import type { AdmittedWorkload } from '../workload';
import type { NodeCapacity } from './nodeInfo';
import { NodeTable } from './NodeTable';

/** The name of the cluster that the controller runs in. */
export const OWN_CLUSTER = '';

/** One place to assign workloads to. */
export class Cluster {
  readonly nodes = new NodeTable();
  /** The same nodes with no pod on them, and all of them in service. */
  readonly whenEmpty = new NodeTable();
  /** By a node's name, the workloads whose pods are bound to it. */
  readonly residents = new Map<string, AdmittedWorkload[]>();

  constructor(readonly name: string) {}

  fileResident(workload: AdmittedWorkload, isPresent: boolean): void {
    for (const node of new Set(workload.pods.map(each => each.node))) {
      const all = this.residents.get(node) ?? [];
      if (isPresent) all.push(workload);
      else all.splice(all.indexOf(workload), 1);
      if (all.length > 0) this.residents.set(node, all);
      else this.residents.delete(node);
    }
  }

  setNode(name: string, capacity: NodeCapacity | undefined): void {
    const isSameNode = this.nodes.byName.get(name)?.node === capacity?.node;
    this.nodes.setNode(name, capacity);
    if (isSameNode) return;
    const known = this.whenEmpty.byName.get(name);
    const node = capacity && recovered(capacity.node);
    // Most changes to a node pass, and leave what is known of the empty cluster true.
    const sizeOf = (each?: NodeCapacity) => `${[...(each?.forJobs ?? [])]}`;
    if (sameJson(known?.node, node) && sizeOf(known) === sizeOf(capacity))
      return;
    this.whenEmpty.setNode(
      name,
      capacity && node && { ...capacity, node, available: capacity.forJobs },
    );
  }
}
