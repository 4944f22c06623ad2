// Every command of kubectl mcad, from the catalogue and the snapshot of generate-cli.mjs.
import { load, read } from '../generated.mjs';
import { code, codes, described, fenced, page, table } from './markdown.mjs';
import {
  declarationOf,
  declarations,
  docOf,
  fileOf,
  nameOf,
  valueOf,
} from './source.mjs';
import { unionRows } from './unions.mjs';

const { flagSummary, spellFlag, usageOf, wordsOf } = await load(
  fileOf(declarationOf('flagSummary')),
);
const { commands, globalFlags } = JSON.parse(
  read('kubectl-plugin/src/help/catalogue.json'),
);
const snapshot = JSON.parse(read('kubectl-plugin/snapshot.json'));

const flagRows = flags =>
  Object.entries(flags).map(([name, flag]) => [
    code(spellFlag(name, flag)),
    described(flagSummary(flag), `kubectl mcad's --${name}`),
  ]);

function commandSection([id, command]) {
  const { summary, description, args, flags, examples } = command;
  const keys = Object.keys(snapshot[wordsOf(id)]?.output ?? {})
    .filter(path => /^\.\w+$/.test(path))
    .map(path => path.slice(1));
  const lines = examples.flatMap(each => [
    `# ${each.description}`,
    each.command,
  ]);
  return [
    `## ${wordsOf(id)}`,
    [described(summary, `kubectl mcad ${wordsOf(id)}`), description]
      .filter(Boolean)
      .join(' '),
    fenced('sh', usageOf(id, command)),
    table(
      ['Argument or flag', 'Meaning'],
      [
        ...args.map(arg => [code(arg.name.toUpperCase()), arg.summary]),
        ...flagRows(flags),
      ],
    ),
    !command.globalFlags.includes('context') &&
      `Of the global flags it takes only ${codes(command.globalFlags.map(name => `--${name}`))}.`,
    fenced('sh', lines.join('\n')),
    keys.length && `Keys of its JSON: ${codes(keys)}.`,
  ];
}

function exitCodeRows() {
  const file = fileOf(declarationOf('EXIT_CODES'));
  return declarations
    .filter(each => fileOf(each) === file && valueOf(each.initializer) > 0)
    .map(each => [
      valueOf(each.initializer),
      described(docOf(each), `${nameOf(each)} in ${file}`),
    ]);
}

export function cliPage() {
  const depth = id => id.split(':').length;
  const entries = Object.entries(commands).sort(
    ([a], [b]) => depth(a) - depth(b) || (a < b ? -1 : 1),
  );
  const link = id => `[${code(wordsOf(id))}](#${id.replaceAll(':', '-')})`;
  return page(
    'kubectl mcad',
    'the commands in `kubectl-plugin`',
    table(
      ['Command', 'Meaning'],
      entries.map(([id, { summary }]) => [link(id), summary]),
    ),
    '## Global flags',
    "Flags take kubectl's forms (`-ojson`, `-nfoo`, `-Aw`, `--watch=false`). The last of a kind wins, unless it can be repeated. Global flags may come before or after the command, but after `mcad`.",
    table(['Flag', 'Meaning'], flagRows(globalFlags)),
    '## Output',
    "`-o json`, `yaml` and `jsonpath` give mcad's view of an object, not the stored one, with nothing shortened. [snapshot.json](../../kubectl-plugin/snapshot.json) has every field. What `-o name` prints is taken back as a name.",
    'Data goes to stdout and messages to stderr. Colour is used only on a terminal, and never under `NO_COLOR`. In a pipe, text is wrapped at `COLUMNS`, or else at 80. Control characters in names, messages and logs are printed as escapes.',
    '## Notices',
    'A notice says what the rest of the output leaves out, and does not change the exit code. In JSON it is in `notices`. A roll-out can also have `ReplicaSetsForbidden`, which leaves out its images.',
    table(['Reason', 'Meaning'], unionRows(declarationOf('NoticeReason'))),
    '## Exit codes',
    table(['Code', 'Meaning'], [['0', 'All is well.'], ...exitCodeRows()]),
    entries.map(commandSection),
  );
}
