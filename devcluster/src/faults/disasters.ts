// What can happen to whole processes. Each resolves when the process is back.
import { setTimeout as sleep } from 'node:timers/promises';
import type { DevCluster } from '../cluster/DevCluster';
import type { Replicas } from './Replicas';

/** Long enough for the new leader to change what the frozen one remembers. */
const OVERSLEEP_MS = 2000;
const ETCD_AWAY_MS = 1000;

interface DisasterTargets {
  cluster: DevCluster;
  replicas: Replicas;
}

export const DISASTERS = {
  async killLeader({ replicas }: DisasterTargets) {
    await replicas.end(await replicas.leader(), 'SIGKILL');
    await replicas.replenish();
  },
  async freezeLeader({ replicas }: DisasterTargets) {
    await replicas.freezeLeader(() => sleep(OVERSLEEP_MS));
  },
  async killApiServer({ cluster }: DisasterTargets) {
    await cluster.stopApiServer();
    await cluster.startApiServer();
  },
  async killEtcd({ cluster }: DisasterTargets) {
    await cluster.controlPlane.stopEtcd();
    await sleep(ETCD_AWAY_MS);
    await cluster.controlPlane.startEtcd();
    // It is still running, so this only waits until it is ready.
    await cluster.startApiServer();
  },
};
