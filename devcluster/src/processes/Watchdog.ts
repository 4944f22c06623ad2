import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';

// Reads `+ PID` and `- PID` lines until every writer is gone, however they went.
// The retries cover a killed process that still had a write under way.
const WATCH = `
groups=' '
while read -r change pid; do
  case $change$groups in
    +*) groups="$groups$pid " ;;
    -*" $pid "*) groups="\${groups%% $pid *} \${groups#* $pid }" ;;
  esac
done
for pid in $groups; do kill -s KILL -- "-$pid"; done
for attempt in 1 2 3 4 5; do rm -rf -- "$1" && break; sleep 1; done
`;

// The child holds the pipe until it has reported itself, so the owner can die at
// any moment without one going unnoticed. After exec the PID is the program's own.
const REPORT_AND_RUN = 'echo "+ $$" >&3 && exec "$@" 3>&-';

/**
 * Starts programs that cannot outlive this process. A shell in a session of its own
 * holds a pipe from here; when that closes, it kills them and removes a directory.
 */
export class Watchdog {
  private readonly shell;
  private readonly finished: Promise<unknown>;

  constructor(directoryToRemove: string) {
    this.shell = spawn(
      '/bin/sh',
      ['-c', WATCH, 'mcad-watchdog', directoryToRemove],
      { detached: true, stdio: ['pipe', 'ignore', 'ignore'] },
    );
    this.finished = once(this.shell, 'exit');
    // Without the shell, programs fail to report themselves, and say so in their logs.
    this.shell.stdin.on('error', () => {});
  }

  /** Starts a program in its own process group, with its output in a file descriptor or on pipes. */
  spawn(
    commandLine: readonly string[],
    { env, output }: { env: NodeJS.ProcessEnv; output: number | 'pipe' },
  ): ChildProcess {
    const input = output === 'pipe' ? output : 'ignore';
    const child = spawn(
      '/bin/sh',
      ['-c', REPORT_AND_RUN, 'sh', ...commandLine],
      {
        env,
        detached: true,
        stdio: [input, output, output, this.shell.stdin],
      },
    );
    child.once('exit', () => this.forget(child));
    return child;
  }

  /** Kills what still runs and removes the directory. */
  async release(): Promise<void> {
    this.shell.stdin.end();
    await this.finished;
  }

  // The number may be given to a stranger once the group is empty.
  private forget({ pid }: ChildProcess): void {
    if (pid === undefined) return;
    try {
      process.kill(-pid, 'SIGKILL');
    } catch {
      // The program left no children.
    }
    if (this.shell.stdin.writable) this.shell.stdin.write(`- ${pid}\n`);
  }
}
