import { parseArgs } from 'node:util';
import { startDevCluster } from '../cluster/startDevCluster';
import { WrongUsage, type Command } from './Command';
import { exportLine, interrupted, showProgress } from './terminal';

const MOST = 5000;

function count(flag: string, value: string): number {
  if (/^\d+$/.test(value) && Number(value) <= MOST) return Number(value);
  throw new WrongUsage(`--${flag} must be a whole number from 0 to ${MOST}`);
}

/** `mcad-devcluster up`. */
export const up: Command = {
  usage: `[--nodes N] [--gpus N] [--operators] [--logs] [--manifest FILE]... [--directory DIR]
  Runs a real control plane with simulated nodes until Ctrl-C.

  --nodes N        How many nodes, each with 8 CPUs and 32Gi (default 3)
  --gpus N         GPUs on each node (default 0)
  --operators      Run stand-ins for Ray, PyTorchJob, JobSet and LeaderWorkerSet
  --logs           Serve what containers would echo to kubectl logs
  --manifest FILE  Apply this before the controller manager starts
  --directory DIR  Keep the logs and kubeconfigs here`,

  async run(args) {
    const { values } = parseArgs({
      args,
      options: {
        nodes: { type: 'string', default: '3' },
        gpus: { type: 'string', default: '0' },
        operators: { type: 'boolean' },
        logs: { type: 'boolean' },
        manifest: { type: 'string', multiple: true },
        directory: { type: 'string' },
      },
    });
    const gpus = count('gpus', values.gpus);
    const length = count('nodes', values.nodes);
    // Until it is up, Ctrl-C ends this process at once, and the watchdog clears up.
    const cluster = await startDevCluster({
      directory: values.directory,
      operators: values.operators,
      logs: values.logs,
      manifests: values.manifest,
      nodes: Array.from({ length }, (_, i) => ({
        name: `node-${i + 1}`,
        gpus,
      })),
      onProgress: showProgress,
    });
    const ended = Promise.race([interrupted(), cluster.failed]);
    showProgress('Ready. Ctrl-C stops it. To use it from another terminal:');
    process.stdout.write(`${exportLine(cluster)}\n`);
    await ended;
    await cluster.stop();
    showProgress('Stopped');
    return 0;
  },
};
