import { parseArgs } from 'node:util';
import type { Command } from '../cli/Command';
import { exportLine, interrupted, showProgress } from '../cli/terminal';
import type { DevCluster } from '../cluster/DevCluster';
import { startDevCluster } from '../cluster/startDevCluster';
import { policyIsInForce, startController } from '../mcad/startController';
import { startPortal } from '../portal/startPortal';
import { tellCanaryStory } from './canaryStory';
import { tellQueueStory } from './queueStory';
import { tellQuotaStory } from './quotaStory';
import { Stage } from './Stage';

const EXIT_INTERRUPTED = 130;

const NODES = ['gpu-1', 'gpu-2'].map(name => ({
  name,
  gpus: 4,
  cpu: 16,
  memory: '128Gi',
}));

function showHowToJoin(cluster: DevCluster, portalUrl?: string): void {
  process.stdout.write(
    `\nTo look for yourself, in another terminal in this folder:\n  ${exportLine(cluster)}\n  scripts/env kubectl mcad status --watch\n`,
  );
  if (portalUrl) process.stdout.write(`Portal: ${portalUrl}\n`);
}

/** Resolves with the portal's address, if it has one. */
async function perform(
  cluster: DevCluster,
  signal: AbortSignal,
  withPortal: boolean,
) {
  showProgress('Starting mcad-controller');
  let { process: controller } = await startController(cluster);
  if (withPortal) showProgress('Starting the portal');
  const portal = withPortal ? await startPortal(cluster) : undefined;
  await policyIsInForce(cluster);
  showHowToJoin(cluster, portal?.url);
  try {
    const stage = new Stage(cluster, signal);
    await tellQueueStory(stage);
    stage.say('Starting mcad-controller again, now with --preemption');
    controller.kill('SIGTERM');
    await controller.exited;
    const args = ['--preemption'];
    controller = (await startController(cluster, { args })).process;
    await tellQuotaStory(stage);
    await tellCanaryStory(stage);
  } catch (error) {
    throw controller.error(
      `did not do as the story says: ${(error as Error).message}`,
    );
  }
  return portal?.url;
}

/** `mcad-devcluster demo`, which `scripts/demo` runs from the root of the checkout. */
export const demo: Command = {
  usage: `[--once] [--no-portal]
  Runs mcad on a real control plane with simulated GPU nodes, and submits more
  work than fits. The cluster stays up until Ctrl-C. Start it with scripts/demo.
  --once       Stop at the end of the story; exit with 0 only if it went as it should
  --no-portal  Leave out the Backstage portal`,

  async run(args) {
    const { once, 'no-portal': noPortal } = parseArgs({
      args,
      options: { once: { type: 'boolean' }, 'no-portal': { type: 'boolean' } },
    }).values;
    const cluster = await startDevCluster({
      manifests: ['controller/deploy/install.yaml'],
      nodes: NODES,
      onProgress: showProgress,
    });
    const stop = new AbortController();
    const ended = Promise.race([interrupted(), cluster.failed]).then(() =>
      stop.abort(),
    );
    try {
      const portalUrl = await Promise.race([
        perform(cluster, stop.signal, !noPortal),
        ended,
      ]);
      if (stop.signal.aborted) return once ? EXIT_INTERRUPTED : 0;
      process.stderr.write('\n');
      showProgress('The story ended as it should.');
      if (once) return 0;
      showHowToJoin(cluster, portalUrl ?? undefined);
      showProgress('The cluster stays up. Ctrl-C stops it.');
      await ended;
      return 0;
    } finally {
      await cluster.stop();
    }
  },
};
