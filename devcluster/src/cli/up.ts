import type { Command } from './Command';
import { CLUSTER_FLAGS, startLocalCluster } from './localCluster';
import { exportLine, interrupted, showProgress } from './terminal';

/** `mcad-devcluster up`. */
export const up: Command = {
  usage: `[FLAG...]
  Runs a real control plane with simulated nodes until Ctrl-C.

${CLUSTER_FLAGS}`,

  async run(args) {
    const cluster = await startLocalCluster(args);
    const ended = Promise.race([interrupted(), cluster.failed]);
    showProgress('Ready. Ctrl-C stops it. To use it from another terminal:');
    process.stdout.write(`${exportLine(cluster)}\n`);
    await ended;
    await cluster.stop();
    showProgress('Stopped');
    return 0;
  },
};
