// The controller's flags, as its --help prints them.
import { load } from '../generated.mjs';
import { code, described, page, table } from './markdown.mjs';
import { declarationOf, fileOf } from './source.mjs';

const FLAG = /^ {2}(--.+?)(?: \(default (.*)\))?\n {6}(.*)$/gm;

export async function controllerFlagsPage() {
  const { HELP } = await load(fileOf(declarationOf('HELP', 'controller')));
  const rows = [...HELP.matchAll(FLAG)].map(([, usage, fallback, help]) => [
    code(usage),
    fallback && code(fallback),
    described(help, `mcad-controller ${usage}`),
  ]);
  if (!rows.length) throw new Error("the controller's help lists no flag");
  return page(
    'Controller flags',
    '`mcad-controller --help`',
    'Each flag is also a variable: `--leader-elect=false` is `MCAD_LEADER_ELECT=false`. A flag wins over its variable. The chart sets most of them from [its values](chart-values.md), and the rest through `extraArgs`.',
    HELP.split('\n\n').find(paragraph => paragraph.includes(' exits with ')),
    table(['Flag', 'Default', 'Meaning'], rows),
  );
}
