import type { CommandLine } from '../cli/argv';
import { closest } from '../cli/suggestions';
import { UsageError } from '../cli/UsageError';
import { joinLines } from '../terminal/present';
import { paint, screenOf, type Screen } from '../terminal/screen';
import { pad, paragraphs, wrap } from '../terminal/text';
import { CATALOGUE, type CommandEntry, type FlagEntry } from './catalogue';
import { nextWords } from './nextWords';
import {
  BIN,
  flagSummary,
  globalFlagsOf,
  spellFlag,
  usageOf,
} from './spelling';
import { ROOT_TOPIC, SECTIONS, TOPICS } from './topics';

/** A term that is longer has a line of its own. */
const WIDEST_TERM = 30;

type Term = readonly [string, string];

function section(screen: Screen, title: string, lines: string[]): string[] {
  return lines.length ? [paint(screen, 'bold', title), ...lines] : [];
}

function terms(entries: Term[], { width }: Screen): string[] {
  const fitting = entries
    .map(([term]) => term.length)
    .filter(length => length <= WIDEST_TERM);
  const column = Math.max(0, ...fitting);
  return entries.flatMap(([term, text]) => {
    const fits = term.length <= column;
    const lines = wrap(text, width, `  ${pad(fits ? term : '', column)}  `);
    return fits ? lines : [`  ${term}`, ...lines];
  });
}

const flagTerms = (flags: Record<string, FlagEntry>) =>
  Object.entries(flags).map(([name, flag]): Term => [
    (flag.char ? '' : '    ') + spellFlag(name, flag),
    flagSummary(flag),
  ]);

function commandHelp(id: string, command: CommandEntry, screen: Screen) {
  const { summary, description, args, flags, examples } = command;
  const list = (title: string, entries: Term[]) =>
    section(screen, title, terms(entries, screen));
  return paragraphs(
    wrap(summary, screen.width),
    description ? wrap(description, screen.width) : [],
    section(screen, 'USAGE', [`  $ ${usageOf(id, command)}`]),
    list(
      'ARGUMENTS',
      args.map(arg => [arg.name.toUpperCase(), arg.summary]),
    ),
    list('FLAGS', flagTerms(flags)),
    list('GLOBAL FLAGS', flagTerms(globalFlagsOf(CATALOGUE, command))),
    section(
      screen,
      'EXAMPLES',
      examples.flatMap(each => [
        `  ${each.description}`,
        `    $ ${each.command}`,
      ]),
    ),
  );
}

function topicHelp(words: string[], screen: Screen) {
  const [word] = words;
  const { summary, examples } = TOPICS[word ?? ''] ?? ROOT_TOPIC;
  const commands = nextWords(words);
  const placed = word ? [] : Object.values(SECTIONS).flat();
  const rest = [...commands.keys()].filter(name => !placed.includes(name));
  const sections = word ? { COMMANDS: rest } : { ...SECTIONS, MORE: rest };
  const column = Math.max(...[...commands.keys()].map(name => name.length));
  const line = (name: string) => {
    const text = commands.get(name);
    return text ? wrap(text, screen.width, `  ${pad(name, column)}  `) : [];
  };
  return paragraphs(
    wrap(summary, screen.width),
    section(screen, 'USAGE', [
      `  $ ${[BIN, ...words].join(' ')} COMMAND [FLAGS]`,
    ]),
    ...Object.entries(sections).map(([title, names]) =>
      section(screen, title, names.flatMap(line)),
    ),
    section(
      screen,
      'EXAMPLES',
      examples.map(each => `  $ ${BIN} ${each}`),
    ),
    ['Add --help to a command for its flags and examples.'],
  );
}

/** Finds a word that was cut short, run on, or mistyped. */
function unknownCommand(known: string[], word: string): UsageError {
  const words = [...nextWords(known).keys()];
  const meant = closest(word, words);
  const like = words.filter(
    each => each === meant || each.startsWith(word) || word.startsWith(each),
  );
  const hint = like.length ? `. Did you mean ${like.join(' or ')}?` : '';
  return new UsageError(
    `unknown command "${[...known, word].join(' ')}"${hint}`,
  );
}

/**
 * The help of a command, a topic or the whole.
 *
 * @throws UsageError for words that name none of these.
 */
export function helpFor(
  { id = '', words, rest }: CommandLine,
  wasAskedFor: boolean,
  screen = screenOf(process.stdout),
): string {
  const command = CATALOGUE.commands[id];
  if (command) return joinLines(commandHelp(id, command, screen));
  const known = Object.hasOwn(TOPICS, words[0] ?? '') ? words.slice(0, 1) : [];
  const stray = words[known.length];
  if (stray !== undefined) throw unknownCommand(known, stray);
  if (rest.length && !wasAskedFor) throw new UsageError('a command is needed');
  return joinLines(topicHelp(known, screen));
}
