// kubectl's protocol for plugins: a candidate on each line, and then `:` with a directive.
import { findCommand, tokenize } from '../cli/argv';
import { CATALOGUE, type FlagEntry } from '../help/catalogue';
import { nextWords } from '../help/nextWords';
import { choicesOf, globalFlagsOf } from '../help/spelling';
import { joinLines } from '../terminal/present';
import { printable } from '../terminal/printable';
import type { NameKind } from './objectNames';

/** cobra's numbers. */
const DIRECTIVES = { files: 0, noFiles: 4 };

const NAMES_OF_FLAG: Record<string, NameKind> = {
  namespace: 'namespaces',
  namespaces: 'namespaces',
  context: 'contexts',
  'member-context': 'contexts',
};

type Completion = [word: string, summary: string];
type FlagEntries = Record<string, FlagEntry>;
type ReadNames = (kind: NameKind, flags: object) => Promise<string[]>;

const readFromCluster: ReadNames = async (kind, flags) =>
  (await import('./objectNames')).objectNames(kind, flags);

function namesOfArgument(id: string): NameKind {
  if (id === 'canary:adopt') return 'daemonSets';
  if (id === 'clusters:add') return 'contexts';
  if (id.startsWith('clusters:')) return 'members';
  return id.startsWith('canary:') ? 'rollouts' : 'wrappers';
}

function readLine(before: string[]) {
  const ids = Object.keys(CATALOGUE.commands);
  const {
    id = '',
    words,
    rest,
  } = findCommand(before, CATALOGUE.globalFlags, ids);
  const command = CATALOGUE.commands[id];
  const flags: FlagEntries = command
    ? { ...command.flags, ...globalFlagsOf(CATALOGUE, command) }
    : CATALOGUE.globalFlags;
  const tokens = tokenize(rest, flags);
  const options = tokens.filter(token => token.kind === 'option');
  const values = (name: string) =>
    options
      .filter(each => each.name === name)
      .map(({ value }) => value ?? true);
  const given = Object.fromEntries(
    Object.entries(CATALOGUE.globalFlags).map(([name, { multiple }]) => [
      name,
      multiple ? values(name) : values(name).at(-1),
    ]),
  );
  const args = tokens.flatMap(token =>
    token.kind === 'positional' ? token.value : [],
  );
  return { id, words, command, flags, given, args };
}

/** The flag whose value is being typed, as `-n te` or `--namespace=te`, and that value. */
function valueBeingTyped(flags: FlagEntries, typed: string, previous = '') {
  const [, spelt = previous, value = typed] =
    /^(-[^=]+)=(.*)$/.exec(typed) ?? [];
  const found = Object.entries(flags).find(
    ([name, { char, type }]) =>
      type === 'option' && [`--${name}`, `-${char}`].includes(spelt),
  );
  return found && { name: found[0], flag: found[1], value };
}

function answer(candidates: Completion[], typed: string): string {
  const lines = [...new Map(candidates)]
    .filter(([word]) => word.startsWith(typed))
    .map(parts => parts.filter(Boolean).map(printable).join('\t'));
  return joinLines([...lines, `:${DIRECTIVES.noFiles}`]);
}

/** What can stand in place of the last word. A cluster that cannot be read has no names to offer. */
export async function complete(
  argv: string[],
  readNames = readFromCluster,
): Promise<string> {
  const typed = argv.at(-1) ?? '';
  const { id, words, command, flags, given, args } = readLine(
    argv.slice(0, -1),
  );
  const names = async (kind: NameKind | undefined) =>
    kind ? await readNames(kind, given).catch(() => []) : [];
  const bare = (list: string[]) => list.map((word): Completion => [word, '']);

  const open = valueBeingTyped(flags, typed, argv.at(-2));
  if (open?.flag.value?.includes('FILE')) return `:${DIRECTIVES.files}\n`;
  if (open) {
    const choices = choicesOf(open.flag).map(each => each.replace(/=.*/, '='));
    return answer(
      bare([...choices, ...(await names(NAMES_OF_FLAG[open.name]))]),
      open.value,
    );
  }
  if (typed.startsWith('-')) {
    const all = Object.entries(flags);
    return answer(
      all.map(([name, { summary }]) => [`--${name}`, summary]),
      typed,
    );
  }
  if (!command) return answer([...nextWords(words)], typed);
  const takesName =
    command.args[0]?.name === 'name' && (command.variadic || !args.length);
  const found = await names(takesName ? namesOfArgument(id) : undefined);
  return answer(bare(found.filter(name => !args.includes(name))), typed);
}
