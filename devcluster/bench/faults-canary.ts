// A broken canary and then its fix, under every fault.
import { CanaryStory } from '../e2e/faults/__fixtures__/CanaryStory';
import { nodesOf, RECORDED } from '../e2e/faults/__fixtures__/rig';
import { benchmark, setting, withCluster } from './harness/benchmark';
import { faultRun } from './harness/faultRun';

const NODES = setting('NODES', 100);
const DISASTERS = [
  'killLeader',
  'killLeader',
  'killEtcd',
  'freezeLeader',
  'killApiServer',
  'killLeader',
];

const run = cluster =>
  faultRun(
    cluster,
    new CanaryStory(cluster, { nodes: NODES, maxUnavailable: '10%' }),
    DISASTERS,
  );

benchmark(() => withCluster(nodesOf(NODES), run, RECORDED));
