import type { Catalogue, CommandEntry, FlagEntry } from '../help/catalogue';
import { flagSummary, spellFlag, usageOf, wordsOf } from '../help/spelling';
import type { Snapshot } from './snapshot';

const code = (text: string) => `\`${text}\``;
const fenced = (lines: string[]) => ['```sh', ...lines, '```'].join('\n');

function table(heading: string, rows: string[][]): string[] {
  const line = (cells: string[]) =>
    `| ${cells.map(cell => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  const all = [[heading, 'Meaning'], ['---', '---'], ...rows];
  return rows.length ? [all.map(line).join('\n')] : [];
}

const flagRows = (flags: Record<string, FlagEntry>) =>
  Object.entries(flags).map(([name, flag]) => [
    code(spellFlag(name, flag)),
    flagSummary(flag),
  ]);

function commandPage(
  id: string,
  command: CommandEntry,
  snapshot: Snapshot,
): string[] {
  const { summary, description, args, flags, examples, globalFlags } = command;
  const keys = Object.keys(snapshot[wordsOf(id)]?.output ?? {})
    .filter(path => /^\.\w+$/.test(path))
    .map(path => code(path.slice(1)));
  return [
    `## ${wordsOf(id)}`,
    [summary, description].filter(Boolean).join(' '),
    fenced([usageOf(id, command)]),
    ...table('Argument or flag', [
      ...args.map(arg => [code(arg.name.toUpperCase()), arg.summary]),
      ...flagRows(flags),
    ]),
    globalFlags.includes('context')
      ? ''
      : `Of the global flags it takes only ${globalFlags.map(name => code(`--${name}`)).join(', ')}.`,
    fenced(examples.flatMap(each => [`# ${each.description}`, each.command])),
    keys.length ? `Keys of its JSON: ${keys.join(', ')}.` : '',
  ];
}

/** docs/cli-reference.md. */
export function renderReference(
  { commands, globalFlags }: Catalogue,
  snapshot: Snapshot,
): string {
  const depth = (id: string) => id.split(':').length;
  const entries = Object.entries(commands).sort(
    ([a], [b]) => depth(a) - depth(b) || (a < b ? -1 : 1),
  );
  const link = (id: string) =>
    `[${code(wordsOf(id))}](#${id.replaceAll(':', '-')})`;
  const blocks = [
    '<!-- Generated from the commands by `yarn generate`. Do not edit. -->',
    '# kubectl mcad: reference',
    'Every command with its flags. [cli.md](cli.md) is the guide, and [snapshot.json](../kubectl-plugin/snapshot.json) has every field of the JSON.',
    ...table(
      'Command',
      entries.map(([id, { summary }]) => [link(id), summary]),
    ),
    '## Global flags',
    ...table('Flag', flagRows(globalFlags)),
    ...entries.flatMap(([id, command]) => commandPage(id, command, snapshot)),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
