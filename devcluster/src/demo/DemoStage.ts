import { showProgress } from '../cli/terminal';
import type { DevCluster } from '../cluster/DevCluster';
import { eventually } from '../eventually';

/** What a story is told with: the same commands that its audience would type. */
export class DemoStage {
  constructor(
    readonly cluster: DevCluster,
    private readonly signal: AbortSignal,
    private readonly kubeconfig = cluster.kubeconfig,
  ) {}

  say(text: string): void {
    this.signal.throwIfAborted();
    process.stderr.write('\n');
    showProgress(text);
  }

  /** Shows a kubectl command and its output. It fails unless the command exits as expected. */
  async kubectl(command: string, expectedCode = 0): Promise<void> {
    this.signal.throwIfAborted();
    const { code, stdout, stderr } = await this.cluster.kubectl(
      command.split(' '),
      { kubeconfig: this.kubeconfig },
    );
    this.signal.throwIfAborted();
    process.stdout.write(`$ kubectl ${command}\n${stdout}${stderr}`);
    if (code !== expectedCode) {
      throw new Error(`kubectl ${command} exited with ${code}`);
    }
  }

  /** Waits until something is so. `what` completes "Waited in vain until …". */
  async until(what: string, isSo: () => Promise<boolean>): Promise<void> {
    await eventually(
      async () => {
        if (!(await isSo())) throw new Error(`Waited in vain until ${what}`);
      },
      { signal: this.signal },
    );
  }
}
