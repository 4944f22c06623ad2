import { run, settings } from '@oclif/core';
import { commandFirst } from './cli/argv';
import { describeFailure } from './cli/failure';
import { COMMANDS } from './commands';
import { CLUSTER_FLAGS } from './cli/flags';

// oclif imports this bundle to find them, as package.json tells it to.
export { COMMANDS };

/** Runs one command line and sets the exit code. `root` is any file in this package. */
export async function main(argv: string[], root: string): Promise<void> {
  settings.enableAutoTranspile = false;
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code !== 'EPIPE') throw error;
      process.exit();
    });
  }
  try {
    await run(commandFirst(argv, CLUSTER_FLAGS, Object.keys(COMMANDS)), root);
  } catch (error) {
    const { text, exitCode } = describeFailure(error);
    process.stderr.write(text);
    process.exitCode = exitCode;
  }
}
