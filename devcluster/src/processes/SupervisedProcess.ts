import type { ChildProcess } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** How a process ended: with a code, or by a signal. */
export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
}

const POLL_MS = 20;
const TAIL_LINES = 20;

/** A program that runs no longer than its cluster, with its output in a log file. */
export class SupervisedProcess {
  /** The program's own process, with no wrapper in between. */
  readonly pid: number;
  /** Resolves when the program has ended. */
  readonly exited: Promise<Exit>;
  private ended?: { exit: Exit; output: string };

  constructor(
    readonly name: string,
    readonly logFile: string,
    private readonly child: ChildProcess,
  ) {
    if (child.pid === undefined) {
      child.once('error', () => {});
      throw new Error(`The system could not start a process for ${name}`);
    }
    this.pid = child.pid;
    this.exited = new Promise(resolve =>
      child.once('exit', (code, signal) => {
        // Kept, because the file goes with the cluster.
        this.ended = { exit: { code, signal }, output: this.output() };
        resolve(this.ended.exit);
      }),
    );
  }

  /** All that it has written to stdout and stderr so far. */
  output(): string {
    return (
      this.ended?.output ??
      readFileSync(this.logFile, { encoding: 'utf8', flag: 'a+' })
    );
  }

  /** Resolves with the first match in its whole output; rejects if it ends without one. */
  async waitForOutput(
    pattern: RegExp,
    { timeoutMs = 60_000 }: { timeoutMs?: number } = {},
  ): Promise<RegExpExecArray> {
    const deadline = performance.now() + timeoutMs;
    for (;;) {
      const match = new RegExp(pattern).exec(this.output());
      if (match) return match;
      if (this.ended) throw this.error(`never printed ${pattern}`);
      if (performance.now() >= deadline) {
        throw this.error(`did not print ${pattern} in ${timeoutMs / 1000} s`);
      }
      await sleep(POLL_MS);
    }
  }

  /** Sends it a signal, unless it has ended. */
  kill(signal: NodeJS.Signals = 'SIGTERM'): void {
    this.child.kill(signal);
  }

  /** An error that says what went wrong, how the program ended, and the end of its log. */
  error(problem: string): Error {
    const exit = this.ended?.exit;
    const ending = exit ? ` (${exit.signal ?? `exit code ${exit.code}`})` : '';
    const tail = this.output().trimEnd().split('\n').slice(-TAIL_LINES);
    return new Error(
      [`${this.name} ${problem}${ending}. Its log ends:`, ...tail].join('\n'),
    );
  }
}
