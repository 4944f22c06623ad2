// How much one cycle may decide, where it must not keep the event loop for long.
import type { Admission } from './assign/assign';
import type { Snapshot } from './snapshot/Snapshot';

/** Work is counted, and not timed, so that the same cluster always gets the same decisions. */
export interface BatchLimits {
  /** It holds until an elastic workload is admitted, whose size is what all the others leave. */
  admissions: number;
  /** Each pod set that is placed looks at every node. */
  nodesScored: number;
  /** Each search for victims looks at all admitted work. */
  candidatesWeighed: number;
  /** Each cycle places them all again, until their victims have gone. */
  nominations: number;
}

export const UNLIMITED: BatchLimits = {
  admissions: Infinity,
  nodesScored: Infinity,
  candidatesWeighed: Infinity,
  nominations: Infinity,
};

export const SHORT_CYCLE: BatchLimits = {
  admissions: Infinity,
  nodesScored: 200_000,
  candidatesWeighed: 10_000,
  nominations: 100,
};

/** Only work that has led to a decision counts, so the next cycle always gets further. */
export class Batch {
  private readonly left: BatchLimits;

  constructor(
    private readonly snapshot: Snapshot,
    limits: BatchLimits,
  ) {
    this.left = { ...limits };
  }

  get isFull(): boolean {
    return this.left.admissions <= 0 || this.left.nodesScored <= 0;
  }

  get allowsPreemption(): boolean {
    return this.left.candidatesWeighed > 0 && this.left.nominations > 0;
  }

  noteAdmission({ assignment, destination }: Admission): void {
    const { cluster, nodes } = assignment;
    const { size } = this.snapshot.cluster(cluster).nodes.byName;
    if (destination.elastic?.length) this.left.admissions = Infinity;
    else this.left.admissions -= 1;
    this.left.nodesScored -= nodes.length * size;
  }

  noteNomination(hasVictims: boolean): void {
    this.left.nominations -= 1;
    if (hasVictims) this.left.candidatesWeighed -= this.snapshot.admitted.size;
  }
}
