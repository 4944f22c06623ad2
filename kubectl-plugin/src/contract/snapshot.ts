// What scripts may rely on: commands, arguments, flags, the shapes of JSON and exit codes.
import { EXIT_CODES } from '../cli/exitCodes';
import type { Catalogue, FlagEntry } from '../help/catalogue';
import { choicesOf, globalFlagsOf, wordsOf } from '../help/spelling';

/** Each value is a list of traits, joined by ` | `. */
type Traits = Record<string, string>;
type Part = 'input' | 'output';

export type ContractSnapshot = Record<string, Record<Part, Traits>>;

const SEPARATOR = ' | ';

const join = (...traits: (string | false | undefined)[]) =>
  traits.filter(Boolean).join(SEPARATOR);

const flagTraits = (flag: FlagEntry, unlisted: string[] = []) =>
  join(
    flag.type === 'option' ? 'value' : 'switch',
    flag.char && `-${flag.char}`,
    flag.multiple && 'repeated',
    flag.required ? 'required' : 'optional',
    ...choicesOf(flag).map(choice => `'${choice}'`),
    ...unlisted,
  );

const exitCodeTraits = (): Traits =>
  Object.fromEntries(
    Object.entries(EXIT_CODES).flatMap(([command, codes]) =>
      Object.entries(codes).map(([when, code]) => [
        `${command}.${when}`,
        String(code),
      ]),
    ),
  );

/** `shapes` has, for each command, what can be at each path of its JSON. */
export function takeSnapshot(
  catalogue: Catalogue,
  shapes: Record<string, Traits>,
  unlisted: Record<string, Record<string, string[]>>,
): ContractSnapshot {
  const entries = Object.entries(catalogue.commands).map(([id, command]) => {
    const flags = { ...globalFlagsOf(catalogue, command), ...command.flags };
    const input = Object.fromEntries([
      ...command.args.map(({ required }, index) => [
        `argument ${index + 1}`,
        join(
          required ? 'required' : 'optional',
          command.variadic && 'repeated',
        ),
      ]),
      ...Object.entries(flags).map(([name, flag]) => [
        `--${name}`,
        flagTraits(flag, unlisted[id]?.[name]),
      ]),
    ]);
    return [wordsOf(id), { input, output: shapes[id] ?? {} }];
  });
  return {
    ...Object.fromEntries(entries),
    'exit codes': { input: {}, output: exitCodeTraits() },
  };
}

/** A reader has to allow for a word that it does not know, but not for another type or a gap. */
const BREAKS: Record<
  Part,
  Record<'lost' | 'gained', (trait: string) => boolean>
> = {
  input: {
    lost: trait => trait !== 'required',
    gained: () => false,
  },
  output: {
    lost: trait => !['absent', 'null'].includes(trait),
    gained: trait => !trait.startsWith("'"),
  },
};

function breaksIn(part: Part, before: Traits, after: Traits): string[] {
  const changed = Object.entries(before).flatMap(([key, was]) => {
    const is = after[key];
    if (is === undefined) return `${key} is gone`;
    const [old, now] = [was.split(SEPARATOR), is.split(SEPARATOR)];
    const breaks =
      old.some(trait => !now.includes(trait) && BREAKS[part].lost(trait)) ||
      now.some(trait => !old.includes(trait) && BREAKS[part].gained(trait));
    return breaks ? `${key} was ${was}, and is ${is}` : [];
  });
  const demanded = Object.entries(after)
    .filter(
      ([key, is]) => !before[key] && is.split(SEPARATOR).includes('required'),
    )
    .map(([key]) => `${key} is new, and required`);
  return [...changed, ...demanded];
}

/** The changes that could break a script that worked before. */
export function breakingChanges(
  before: ContractSnapshot,
  after: ContractSnapshot,
): string[] {
  return Object.entries(before).flatMap(([command, was]) => {
    const is = after[command];
    if (!is) return `${command} is gone`;
    return (['input', 'output'] as const)
      .flatMap(part => breaksIn(part, was[part], is[part]))
      .map(change => `${command}: ${change}`);
  });
}
