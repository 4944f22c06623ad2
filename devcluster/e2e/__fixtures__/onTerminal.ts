import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { eventually } from '../../src';

/** Runs a shell's command line on a real pseudo-terminal, which util-linux's `script` provides. */
export function onTerminal(cluster, line, kubeconfig = cluster.kubeconfig) {
  const child = spawn('script', ['-qec', line, '/dev/null'], {
    env: {
      ...process.env,
      SHELL: '/bin/sh',
      KUBECONFIG: kubeconfig,
      KUBECACHEDIR: `${cluster.directory}/kubectl-cache`,
    },
  });
  let screen = '';
  child.stdout.on('data', text => (screen += String(text).replace(/\r/g, '')));
  const ended = once(child, 'close').then(([code]) => ({ code, screen }));
  return {
    ended,
    /** Gives what the screen shows when it asks. */
    async asks() {
      await eventually(() => expect(screen).toMatch(/\[y\/N\] $/));
      return screen;
    },
    type(keys) {
      child.stdin.write(keys);
      return ended;
    },
  };
}
