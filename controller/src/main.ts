import { ConfigError, isApiError } from '@mcad/kube';
import pino from 'pino';
import { runController, StartupError } from './controller';
import { FlagError } from './options/flags';
import { HELP, readOptions, type Options } from './options/options';
import { VERSION } from './version';

async function run(options: Options): Promise<number> {
  const log = pino(
    {
      level: options.logLevel,
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: level => ({ level }) },
    },
    pino.destination({ sync: true }),
  );
  const stop = new AbortController();
  for (const signal of ['SIGTERM', 'SIGINT']) {
    // A second signal gets the default treatment, and ends the process at once.
    process.once(signal, () => {
      log.info({ signal }, 'stopping');
      stop.abort();
    });
  }
  try {
    await runController(options, log, stop.signal);
    log.info('stopped');
    return 0;
  } catch (error) {
    const isKnown =
      error instanceof StartupError ||
      error instanceof ConfigError ||
      isApiError(error);
    if (isKnown) log.fatal(`cannot start: ${error.message}`);
    else log.fatal({ err: error }, 'crashed');
    return 1;
  }
}

async function main(argv: string[]): Promise<number> {
  if (argv.includes('--help') || argv.includes('-h')) {
    process.stdout.write(HELP);
    return 0;
  }
  if (argv.includes('--version')) {
    process.stdout.write(`${VERSION}\n`);
    return 0;
  }
  try {
    return await run(readOptions(argv, process.env));
  } catch (error) {
    if (!(error instanceof FlagError)) throw error;
    process.stderr.write(`mcad-controller: ${error.message}. See --help.\n`);
    return 2;
  }
}

void main(process.argv.slice(2)).then(code => process.exit(code));
