import { codeBlocks } from './markdown';

export interface ShownCommand {
  /** As it is typed, with its continuation lines and its heredoc. */
  command: string;
  /** Unset in a `sh` block, which does not show it. */
  output?: string;
}

/** One command line: its continuations, and then a heredoc's lines if it opens one. */
const COMMAND = String.raw`(?:(?:.*[\\|]\n)*.*<<-? ?['"]?(?<end>\w+).*\n(?:.*\n)*?\k<end>$|(?:.*[\\|]\n)*.+)`;
const IN_SCRIPT = new RegExp(`^(?!#)(?<command>${COMMAND})`, 'gm');
const IN_CONSOLE = new RegExp(
  String.raw`^\$ (?<command>${COMMAND})(?<output>(?:\n(?!\$ ).*)*)`,
  'gm',
);

/** The commands of a page's `sh` and `console` blocks. */
export function commandsOf(markdown: string): ShownCommand[] {
  return codeBlocks(markdown).flatMap(({ lang, text }) => {
    if (lang !== 'sh' && lang !== 'console') return [];
    const found = text.matchAll(lang === 'sh' ? IN_SCRIPT : IN_CONSOLE);
    return [...found].map(({ groups }) => ({
      command: groups!.command!,
      output: groups!.output?.slice(1),
    }));
  });
}

const TIME =
  /\b\d{4}-\d\d-\d\dT[\d:.]+Z|\b\d\d:\d\d:\d\d\b|\b(?:\d+h)?(?:\d+m)?\d+[hms]\b/g;
/** The hash of a revision or of an agent's pod, or the five characters that Kubernetes adds to a `generateName`. */
const HASH = /(?<=\w-)(?:[\da-f]{10,12}|[bcdfghj-np-tv-xz24-9]{5})\b/g;

// The length of a time moves columns and line breaks.
const comparable = (text: string) =>
  text.replace(TIME, 'TIME').replace(HASH, 'HASH').replace(/\s+/g, ' ').trim();

/** Whether a page shows this output, but for times and hashes. A line `…` stands for any lines. */
export function showsOutput(shown: string, real: string): boolean {
  const pattern = shown
    .split(/^ *…$/m)
    .map(part => comparable(part).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'))
    .join('(?:^| |$)(?:.*(?: |$))?');
  return new RegExp(`^${pattern}$`).test(comparable(real));
}
