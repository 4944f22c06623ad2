import { Args, Flags } from '@oclif/core';
import { bareRolloutName } from '../cli/objectNames';

/** The argument of every command that is about one roll-out. */
export const ROLLOUT_ARGS = {
  name: Args.string({
    description: "The ExtendedDaemonSet's name.",
    required: true,
    ignoreStdin: true,
    parse: async text => bareRolloutName(text),
  }),
};

/** A flag that takes a revision's number. */
export const revisionFlag = (summary: string) =>
  Flags.integer({ min: 1, helpValue: 'NUMBER', summary });

/** An entry of a command's `examples`. */
export const example = (description: string, line: string) => ({
  description,
  command: `<%= config.bin %> canary ${line}`,
});
