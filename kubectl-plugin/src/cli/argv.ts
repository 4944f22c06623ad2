// The forms of a command line that kubectl takes and oclif does not.
import { Errors } from '@oclif/core';
import { parseArgs } from 'node:util';

type FlagShapes = Record<string, { type: 'boolean' | 'option'; char?: string }>;

const BOOLEANS = { true: /^(1|t|true)$/i, false: /^(0|f|false)$/i };

function tokenize(argv: string[], flags: FlagShapes) {
  const entries = Object.entries(flags);
  const options = Object.fromEntries(
    entries.map(([name, { type, char }]) => [
      name,
      {
        type: type === 'boolean' ? type : ('string' as const),
        ...(char && { short: char }),
      },
    ]),
  );
  const args = argv.map(arg => {
    const short = entries.find(([, { char }]) => arg.startsWith(`-${char}=`));
    return short ? `--${short[0]}${arg.slice(2)}` : arg;
  });
  return parseArgs({ args, options, strict: false, tokens: true }).tokens;
}

/** Turns `-n foo status` into `status -n foo`, and `help status` into `status --help`. */
export function commandFirst(
  argv: string[],
  globalFlags: FlagShapes,
  commandIds: string[],
): string[] {
  if (argv[0] === 'help') return [...argv.slice(1), '--help'];
  const places = tokenize(argv, globalFlags)
    .filter(({ kind }) => kind === 'positional')
    .map(({ index }) => index);
  const words = places.map(place => argv[place] ?? '');
  const length =
    commandIds
      .map(id => id.split(':'))
      .find(id => id.every((word, index) => word === words[index]))?.length ??
    1;
  const moved = places.slice(0, length);
  return [
    ...words.slice(0, length),
    ...argv.filter((_, index) => !moved.includes(index)),
  ];
}

function spellBoolean(name: string, value = 'true'): string[] {
  if (BOOLEANS.true.test(value)) return [`--${name}`];
  if (BOOLEANS.false.test(value)) return [];
  throw new Errors.CLIError(`--${name} is true or false, not "${value}"`);
}

/** Spells flags as oclif wants them: `--watch=false` is none, and the last of a kind wins. */
export function spellFlags(argv: string[], flags: FlagShapes): string[] {
  const spelt = new Map<string, string[]>();
  const positionals = [];
  for (const token of tokenize(argv, flags)) {
    if (token.kind === 'positional') positionals.push(token.value);
    if (token.kind !== 'option') continue;
    const { name, rawName, value } = token;
    if (!Object.hasOwn(flags, name)) {
      throw new Errors.CLIError(`unknown flag ${rawName}`);
    }
    if (flags[name]?.type === 'boolean') {
      spelt.set(name, spellBoolean(name, value));
    } else if (value === undefined) {
      throw new Errors.CLIError(`${rawName} needs a value`);
    } else {
      spelt.set(name, [`--${name}=${value}`]);
    }
  }
  return [...[...spelt.values()].flat(), '--', ...positionals];
}
