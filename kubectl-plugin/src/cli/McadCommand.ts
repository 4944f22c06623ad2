import { Command } from '@oclif/core';
import { present, type Presentation } from '../terminal/present';
import { note, printable } from '../terminal/printable';
import { screenOf } from '../terminal/screen';
import { spellFlags } from './argv';
import { OUTPUT_FLAGS } from './flags';

/** A command that reads its flags and prints its result as kubectl would. */
export abstract class McadCommand extends Command {
  static baseFlags = OUTPUT_FLAGS;

  /** The lines of `-o name`. A command without this refuses that format. */
  static names?: (result: never) => string[];

  /** oclif gives a flag's parser a copy of the command's own fields, and not its class. */
  protected readonly names = (this.constructor as typeof McadCommand).names;

  protected async init(): Promise<void> {
    await super.init();
    const { args, strict, baseFlags, flags } = this.ctor;
    // oclif's parser spreads the class, which leaves out what that inherits.
    Object.assign(this.ctor, { args, strict });
    this.argv = spellFlags(this.argv, { ...baseFlags, ...flags });
  }

  /** Writes a result to stdout, and hands it back for `run` to return. */
  protected async print<Result>(
    result: Result,
    presentation: Presentation<Result>,
  ): Promise<Result> {
    const screen = screenOf(process.stdout);
    process.stdout.write(await present(result, presentation, screen));
    return result;
  }

  /** Writes a line for people to stdout. */
  protected say(line: string): void {
    this.log(printable(line));
  }

  protected readonly note = note;

  /** Says so on stderr if a list is empty, as kubectl does. */
  protected noteIfEmpty(
    { namespace, items }: { namespace?: string; items: unknown[] },
    what: string,
  ): void {
    if (items.length) return;
    this.note(
      `No ${what} found${namespace ? ` in namespace ${namespace}` : ''}.`,
    );
  }
}
