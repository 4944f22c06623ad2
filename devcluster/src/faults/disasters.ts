// What can happen to whole processes. Each resolves when the process is back.
import { setTimeout as sleep } from 'node:timers/promises';
import type { DevCluster } from '../cluster/DevCluster';
import type { Replicas } from './Replicas';

/** Long enough for the new leader to change what the frozen one remembers. */
const OVERSLEEP_MS = 2000;
const ETCD_AWAY_MS = 1000;

interface Victims {
  cluster: DevCluster;
  replicas: Replicas;
}

export const DISASTERS = {
  async killLeader({ replicas }: Victims) {
    await replicas.end(await replicas.leader(), 'SIGKILL');
    await replicas.replenish();
  },
  async freezeLeader({ replicas }: Victims) {
    await replicas.freezeLeader(() => sleep(OVERSLEEP_MS));
  },
  async killApiServer({ cluster }: Victims) {
    await cluster.stopApiServer();
    await cluster.startApiServer();
  },
  async killEtcd({ cluster }: Victims) {
    await cluster.controlPlane.stopEtcd();
    await sleep(ETCD_AWAY_MS);
    await cluster.controlPlane.startEtcd();
    // It is still running, so this only waits until it is ready.
    await cluster.startApiServer();
  },
};

export type Disaster = keyof typeof DISASTERS;
