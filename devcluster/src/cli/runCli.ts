import { WrongUsage, type Command } from './Command';

const isUsageError = (error: unknown) =>
  error instanceof WrongUsage ||
  String((error as NodeJS.ErrnoException).code).startsWith('ERR_PARSE_ARGS');

/** Runs the subcommand that `argv` names, and resolves with the exit code. */
export async function runCli(
  commands: Record<string, Command>,
  argv: string[],
): Promise<number> {
  const usage = Object.entries(commands)
    .map(([name, command]) => `mcad-devcluster ${name} ${command.usage}\n`)
    .join('\n');
  if (argv.includes('--help') || argv.includes('-h')) {
    process.stdout.write(usage);
    return 0;
  }
  const [name = '', ...args] = argv;
  try {
    const command = Object.hasOwn(commands, name) && commands[name];
    if (!command) {
      throw new WrongUsage(name ? `Unknown command ${name}` : 'Name a command');
    }
    return await command.run(args);
  } catch (error) {
    process.stderr.write(`${(error as Error).message}\n`);
    if (!isUsageError(error)) return 1;
    process.stderr.write(`\n${usage}`);
    return 2;
  }
}
