import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { SupervisedProcess } from './SupervisedProcess';
import { Watchdog } from './Watchdog';

/** How to start a supervised program. */
export interface SpawnOptions {
  /** Added to this process's environment. `undefined` removes a variable. */
  env?: NodeJS.ProcessEnv;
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
    if (this.stopped) {
      throw new Error(`Cannot start ${name}: the cluster has stopped`);
    }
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

  /** Kills every program and removes the directory. Their state is of no further use. */
  async stop(): Promise<void> {
    this.stopped = true;
    const running = [...this.running];
    for (const each of running) each.kill('SIGKILL');
    await Promise.all(running.map(each => each.exited));
    await this.watchdog.release();
  }

  private nextLogFile(name: string): string {
    const stem = name.replace(/[^\w-]/g, '-');
    const run = (this.runs.get(stem) ?? 0) + 1;
    this.runs.set(stem, run);
    return join(this.logDirectory, `${stem}${run > 1 ? `.${run}` : ''}.log`);
  }
}
