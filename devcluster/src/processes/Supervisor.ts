import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { SupervisedProcess } from './SupervisedProcess';
import { Watchdog } from './Watchdog';

/** How to start a supervised program. */
export interface SpawnOptions {
  /** Added to this process's environment. `undefined` removes a variable. */
  env?: NodeJS.ProcessEnv;
}

/** What a command answered. A code other than 0 is a result, and is not thrown. */
export interface CommandResult {
  code: number;
  stdout: string;
  stderr: string;
}

/** Owns a cluster's processes and their logs. */
export class Supervisor {
  private readonly watchdog: Watchdog;
  private readonly running = new Set<SupervisedProcess>();
  private readonly runs = new Map<string, number>();
  private stopped = false;

  constructor(
    private readonly logDirectory: string,
    directoryToRemove: string,
  ) {
    this.watchdog = new Watchdog(directoryToRemove);
  }

  /** Starts a program. Its log is `NAME.log`, or `NAME.2.log` for the second of that name. */
  spawn(
    name: string,
    command: string,
    args: readonly string[],
    { env }: SpawnOptions = {},
  ): SupervisedProcess {
    this.refuseIfStopped(name);
    const logFile = this.nextLogFile(name);
    const output = openSync(logFile, 'w');
    try {
      const child = this.watchdog.spawn([command, ...args], {
        env: { ...process.env, ...env },
        output,
      });
      const started = new SupervisedProcess(name, logFile, child);
      this.running.add(started);
      void started.exited.then(() => this.running.delete(started));
      return started;
    } finally {
      closeSync(output);
    }
  }

  /** Runs a command to its end. One that is killed counts as having failed with 1. */
  async run(
    command: string,
    args: readonly string[],
    { env, input }: SpawnOptions & { input?: string },
  ): Promise<CommandResult> {
    this.refuseIfStopped(command);
    const child = this.watchdog.spawn([command, ...args], {
      env: { ...process.env, ...env },
      output: 'pipe',
    }) as ChildProcessWithoutNullStreams;
    // It may end without reading its input.
    child.stdin.on('error', () => {}).end(input);
    const [[code], stdout, stderr] = await Promise.all([
      once(child, 'exit'),
      text(child.stdout),
      text(child.stderr),
    ]);
    return { code: code ?? 1, stdout, stderr };
  }

  /** Kills every program and removes the directory. Their state is of no further use. */
  async stop(): Promise<void> {
    this.stopped = true;
    const running = [...this.running];
    for (const each of running) each.kill('SIGKILL');
    await Promise.all(running.map(each => each.exited));
    await this.watchdog.release();
  }

  private refuseIfStopped(name: string): void {
    if (this.stopped) {
      throw new Error(`Cannot start ${name}: the cluster has stopped`);
    }
  }

  private nextLogFile(name: string): string {
    const stem = name.replace(/[^\w-]/g, '-');
    const run = (this.runs.get(stem) ?? 0) + 1;
    this.runs.set(stem, run);
    return join(this.logDirectory, `${stem}${run > 1 ? `.${run}` : ''}.log`);
  }
}
