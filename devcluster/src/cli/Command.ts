/** A subcommand of `mcad-devcluster`. */
export interface Command {
  /** Its arguments and what it does, for the help text. */
  usage: string;
  /** Resolves with the exit code. */
  run(args: string[]): Promise<number>;
}

/** A mistake in the command line. */
export class WrongUsage extends Error {}
