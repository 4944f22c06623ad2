import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';

/** What to give kubectl besides its arguments. */
export interface KubectlOptions {
  /** Its standard input. */
  input?: string;
  /** The admin's by default. */
  kubeconfig?: string;
}

/** What kubectl answered. A code other than 0 is a result, and is not thrown. */
export interface KubectlResult {
  code: number;
  stdout: string;
  stderr: string;
}

/** Runs kubectl with its cache in `directory`, and without the user's own preferences. */
export async function runKubectl(
  directory: string,
  args: readonly string[],
  { input, kubeconfig }: KubectlOptions & { kubeconfig: string },
): Promise<KubectlResult> {
  // Variables and not flags, which kubectl refuses before a plugin's name.
  const kubectl = spawn('kubectl', args, {
    env: {
      ...process.env,
      KUBECONFIG: kubeconfig,
      KUBECACHEDIR: join(directory, 'kubectl-cache'),
      KUBERC: 'off',
    },
  });
  // It may end without reading its input.
  kubectl.stdin.on('error', () => {}).end(input);
  const [[code], stdout, stderr] = await Promise.all([
    once(kubectl, 'exit'),
    text(kubectl.stdout),
    text(kubectl.stderr),
  ]);
  return { code: code ?? 1, stdout, stderr };
}
