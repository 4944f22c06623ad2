import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { DevCluster } from '../cluster/DevCluster';
import type { Command } from './Command';
import { startLocalCluster } from './localCluster';
import { exportLine, interrupted, showProgress } from './terminal';

/** Not the user's own shell: its start-up files could point kubectl back at a real cluster. */
function startBash(cluster: DevCluster) {
  const { directory } = cluster;
  const startup = join(directory, 'bashrc');
  const lines = [
    'unset BASH_ENV PROMPT_COMMAND',
    exportLine(cluster),
    `PS1='(mcad) $ '`,
    // What runs in the background would outlive its cluster.
    `trap 'kill -KILL $(jobs -p) 2>/dev/null' EXIT`,
  ];
  writeFileSync(startup, `${lines.join('\n')}\n`);
  return spawn('bash', ['--rcfile', startup], {
    stdio: 'inherit',
    env: {
      ...process.env,
      // Read in place of --rcfile when the commands come from a pipe.
      BASH_ENV: startup,
      // Without the user's settings, bash would cut their own history short.
      HISTFILE: join(directory, 'history'),
      KUBECACHEDIR: join(directory, 'kubectl-cache'),
      CLUSTER_DIR: directory,
    },
  });
}

/** `mcad-devcluster shell`. */
export const shell: Command = {
  usage: `[FLAG...]
  Starts the same cluster, with the same flags, and opens a bash whose kubectl
  and helm use it. $CLUSTER_DIR has the logs. Leaving the shell stops it.`,

  async run(args) {
    const cluster = await startLocalCluster(args);
    try {
      showProgress('Ready. This shell uses the cluster, and exit stops it.');
      const bash = startBash(cluster);
      void Promise.race([interrupted(), cluster.failed]).then(() =>
        bash.kill('SIGHUP'),
      );
      await once(bash, 'exit');
    } finally {
      await cluster.stop();
    }
    showProgress('Stopped');
    return 0;
  },
};
