import assert from 'node:assert';
import type { DevCluster } from '../cluster/DevCluster';
import { eventually } from '../eventually';
import {
  spawnController,
  type ControllerOptions,
} from '../mcad/startController';
import type { SupervisedProcess } from '../processes/SupervisedProcess';

function believesItLeads(replica: SupervisedProcess): boolean {
  const log = replica.output();
  return log.lastIndexOf('"msg":"leading"') > log.lastIndexOf('standing by');
}

/** Two controllers, kept at two as a Deployment would. */
export class Replicas {
  /** Every process so far, also those that were stopped. */
  readonly all: SupervisedProcess[] = [];
  /** Those that ended although nobody asked them to. */
  readonly crashed: SupervisedProcess[] = [];
  private readonly live = new Set<SupervisedProcess>();

  constructor(
    private readonly cluster: DevCluster,
    private readonly options: ControllerOptions,
  ) {}

  /** Starts those that are missing, and does not wait for them. */
  async replenish(): Promise<void> {
    while (this.live.size < 2) {
      const replica = await spawnController(this.cluster, this.options);
      this.all.push(replica);
      this.live.add(replica);
      void replica.exited.then(() => {
        if (this.live.delete(replica)) this.crashed.push(replica);
      });
    }
  }

  /** Returns when both have full caches. */
  async ready(): Promise<void> {
    await this.replenish();
    for (const each of this.live) await each.waitForOutput(/"msg":"ready"/);
  }

  /** Waits until exactly one says that it leads. */
  leader(): Promise<SupervisedProcess> {
    return eventually(() => {
      const [leader, ...rivals] = [...this.live].filter(believesItLeads);
      assert(leader && !rivals.length, 'there is no single leader');
      return leader;
    });
  }

  /** Ends one, and starts no other. */
  async end(replica: SupervisedProcess, signal: NodeJS.Signals): Promise<void> {
    this.live.delete(replica);
    replica.kill(signal);
    await replica.exited;
  }

  /** Keeps the leader frozen until the other has taken over, and `meanwhile` is done. */
  async freezeLeader(meanwhile: () => unknown): Promise<void> {
    const leader = await this.leader();
    leader.kill('SIGSTOP');
    this.live.delete(leader);
    try {
      await this.leader();
      await meanwhile();
    } finally {
      this.live.add(leader);
      leader.kill('SIGCONT');
    }
  }

  async stop(): Promise<void> {
    await Promise.all([...this.live].map(each => this.end(each, 'SIGKILL')));
  }
}
