import type { Command } from '@oclif/core';
import { findCommand } from './cli/argv';
import { withDefaultCommand } from './cli/defaultCommand';
import { describeWriteFailure, reportFailure } from './cli/failure';
import { COMMANDS } from './commands';
import { CATALOGUE } from './help/catalogue';

const HELP_FLAGS = ['--help', '-h'];

function endOnFailedWrite(error: NodeJS.ErrnoException) {
  const failure = describeWriteFailure(error);
  if (failure) {
    process.exitCode = failure.exitCode;
    process.stderr.write(failure.text);
  }
  process.exit();
}

async function loadConfig(root: string) {
  const { Config, settings } = await import('./cli/oclif');
  settings.enableAutoTranspile = false;
  return Config.load(root);
}

function asksForHelp(argv: string[]): boolean {
  const end = argv.indexOf('--');
  const flags = end < 0 ? argv : argv.slice(0, end);
  return argv[0] === 'help' || flags.some(flag => HELP_FLAGS.includes(flag));
}

/** Runs one command line and sets the exit code. `root` is any file in this package. */
export async function main(argv: string[], root: string): Promise<void> {
  process.stdout.on('error', endOnFailedWrite);
  process.stderr.on('error', endOnFailedWrite);
  const [first = '', ...others] = argv;
  const asked = first === 'help' ? others : argv;
  const line = findCommand(
    asksForHelp(argv) ? asked : withDefaultCommand(asked),
    CATALOGUE.globalFlags,
    Object.keys(COMMANDS),
  );
  try {
    if (first === '__complete') {
      const { complete } = await import('./completion/complete');
      process.stdout.write(await complete(others));
    } else if (['--version', 'version'].includes(first)) {
      process.stdout.write(`${(await loadConfig(root)).userAgent}\n`);
    } else if (line.id && !asksForHelp(argv)) {
      const command: Command.Class =
        await COMMANDS[line.id as keyof typeof COMMANDS]();
      await command.run(line.rest, await loadConfig(root));
    } else {
      const { helpFor } = await import('./help/helpFor');
      process.stdout.write(helpFor(line, asksForHelp(argv)));
    }
  } catch (error) {
    reportFailure(error, line.id);
  }
}
