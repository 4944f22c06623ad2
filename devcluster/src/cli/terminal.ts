// What every subcommand that runs a cluster in a terminal needs.
import type { DevCluster } from '../cluster/DevCluster';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Prints a step to stderr, with the seconds since the program began. */
export function showProgress(step: string): void {
  process.stderr.write(`${process.uptime().toFixed(1).padStart(5)}s ${step}\n`);
}

/** The shell command that points kubectl at a cluster. */
export function exportLine({
  kubeconfig,
}: Pick<DevCluster, 'kubeconfig'>): string {
  const quoted = `'${kubeconfig.replaceAll("'", `'\\''`)}'`;
  return `export KUBECONFIG=${/^[\w./-]+$/.test(kubeconfig) ? kubeconfig : quoted}`;
}

/** Resolves on Ctrl-C or a request to end. A second one ends the process, as usual. */
export function interrupted(): Promise<void> {
  return new Promise(resolve => {
    const onSignal = () => {
      for (const signal of STOP_SIGNALS) process.off(signal, onSignal);
      resolve();
    };
    for (const signal of STOP_SIGNALS) process.on(signal, onSignal);
  });
}
