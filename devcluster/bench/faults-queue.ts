// Wrappers with quotas and preemption, under every fault.
import {
  GPUS_PER_NODE,
  QueueStory,
} from '../e2e/faults/__fixtures__/QueueStory';
import { nodesOf, RECORDED } from '../e2e/faults/__fixtures__/rig';
import { benchmark, setting, withCluster } from './harness/benchmark';
import { faultRun, SEED } from './harness/faultRun';

const WRAPPERS = setting('WRAPPERS', 1000);
const NODES = setting('NODES', 30);
const DISASTERS = [
  'killLeader',
  'killEtcd',
  'killLeader',
  'freezeLeader',
  'killLeader',
  'killApiServer',
  'killLeader',
  'killEtcd',
  'killLeader',
  'killApiServer',
];

async function run(cluster) {
  const story = new QueueStory(cluster, {
    seed: SEED,
    wrappers: WRAPPERS,
    nodes: NODES,
  });
  await faultRun(cluster, story, DISASTERS);
  console.log(
    `${WRAPPERS} wrappers on ${NODES} nodes, with ${story.preemptions()} preemptions`,
  );
}

benchmark(() =>
  withCluster(nodesOf(NODES, { gpus: GPUS_PER_NODE }), run, RECORDED),
);
