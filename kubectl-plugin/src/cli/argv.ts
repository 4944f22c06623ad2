// The forms of a command line that kubectl takes and oclif does not.
import { parseArgs } from 'node:util';
import { UsageError } from './UsageError';

export type FlagShapes = Record<
  string,
  {
    type: 'boolean' | 'option';
    char?: string;
    multiple?: boolean;
    allowNo?: boolean;
  }
>;

const BOOLEANS = { true: /^(1|t|true)$/i, false: /^(0|f|false)$/i };

const NEGATIVE_NUMBER = /^-\d[\d.]*$/;

/** Values that stand for other flags, since an oclif flag either takes a value or does not. */
const STANDS_FOR: Record<string, string[]> = {
  'output=wide': ['wide'],
  'dry-run=none': [],
  'dry-run=client': ['dry-run'],
  'dry-run=server': ['dry-run', 'server-dry-run'],
};

/** The values of a flag that stand for other flags, each with those of them that the command has. */
export function standInsOf(name: string, flags: object): [string, string[]][] {
  return Object.entries(STANDS_FOR)
    .filter(([key]) => key.startsWith(`${name}=`))
    .map(([key, others]) => [
      key.slice(name.length + 1),
      others.filter(each => Object.hasOwn(flags, each)),
    ]);
}

export function tokenize(argv: string[], flags: FlagShapes) {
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
    // Hidden from the parser, which would take it for flags.
    if (NEGATIVE_NUMBER.test(arg)) return `\0${arg}`;
    const short = entries.find(([, { char }]) => arg.startsWith(`-${char}=`));
    return short ? `--${short[0]}${arg.slice(2)}` : arg;
  });
  const { tokens } = parseArgs({ args, options, strict: false, tokens: true });
  for (const token of tokens) {
    if ('value' in token) token.value &&= token.value.replace(/^\0/, '');
  }
  return tokens;
}

/** A command line, split into the words that name the command and all the rest. */
export interface CommandLine {
  /** Undefined when the words name no command. */
  id?: string;
  /** Those of the command, or else all that are not flags. */
  words: string[];
  rest: string[];
}

/** Finds the command, which global flags may come before, as in `-n foo status`. */
export function findCommand(
  argv: string[],
  globalFlags: FlagShapes,
  commandIds: string[],
): CommandLine {
  const places = tokenize(argv, globalFlags)
    .filter(({ kind }) => kind === 'positional')
    .map(({ index }) => index);
  const words = places.map(place => argv[place] ?? '');
  const id = commandIds.find(each =>
    each.split(':').every((word, index) => word === words[index]),
  );
  const own = places.slice(0, id?.split(':').length);
  return {
    id,
    words: words.slice(0, own.length),
    rest: argv.filter((_, index) => !own.includes(index)),
  };
}

function spellBoolean(name: string, value = 'true', allowNo = false): string[] {
  if (BOOLEANS.true.test(value)) return [`--${name}`];
  if (BOOLEANS.false.test(value)) return allowNo ? [`--no-${name}`] : [];
  throw new UsageError(`--${name} is true or false, not "${value}"`);
}

function spellFlag(
  flags: FlagShapes,
  { name, rawName, value }: { name: string; rawName: string; value?: string },
): string[] {
  if (!Object.hasOwn(flags, name)) {
    throw new UsageError(`unknown flag ${rawName}`);
  }
  const others = STANDS_FOR[`${name}=${value}`];
  if (others)
    return others.filter(each => flags[each]).map(each => `--${each}`);
  const { type, allowNo } = flags[name] ?? {};
  if (type === 'boolean') return spellBoolean(name, value, allowNo);
  if (value === undefined) throw new UsageError(`${rawName} needs a value`);
  return [`--${name}=${value}`];
}

/**
 * Spells flags as oclif wants them: `--watch=false` is none, and the last of a kind wins unless
 * the flag is `multiple`.
 */
export function spellFlags(argv: string[], flags: FlagShapes): string[] {
  const spelt = new Map<string, string[]>();
  const positionals = [];
  for (const token of tokenize(argv, flags)) {
    if (token.kind === 'positional') positionals.push(token.value);
    if (token.kind !== 'option') continue;
    const earlier = flags[token.name]?.multiple && spelt.get(token.name);
    spelt.set(token.name, [...(earlier || []), ...spellFlag(flags, token)]);
  }
  return [...[...spelt.values()].flat(), '--', ...positionals];
}
