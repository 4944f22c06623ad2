import type { LogLine } from '@mcad/client';
import { Flags } from '@oclif/core';
import { example } from '../cli/example';
import { EXIT_CODES } from '../cli/exitCodes';
import { durationFlag } from '../cli/flags';
import { MEMBER_ACCESS_FLAGS } from '../clusters/flags';
import { isOneLog, refuseUnknown, whyNone } from '../logs/containers';
import { renderLogLine } from '../logs/renderLogLine';
import { CHOICE_FLAGS, readChoice } from '../steering/choice';
import { ChoiceCommand } from '../steering/ChoiceCommand';
import { screenOf } from '../terminal/screen';
import { documentWriter } from '../terminal/serialize';

/** In kubectl, a tail of -1 means all. */
const extent = ({ tail, since }: { tail?: number; since?: number }) => ({
  tailLines: tail === -1 ? undefined : tail,
  sinceSeconds: since ? Math.ceil(since / 1000) : undefined,
});

export class Logs extends ChoiceCommand {
  static summary = "Print the logs of all of a wrapper's pods.";

  static description =
    'With -f it waits for pods that are not there yet, follows restarts, and ends when the wrapper does. With -o, each line is a document. On a hub it reads from the member, with your own context for that.';

  static examples = [
    example('All that it has written:', 'logs train'),
    example('Live, from the last ten lines on:', 'logs train -f --tail 10'),
  ];

  static flags = {
    ...CHOICE_FLAGS,
    follow: Flags.boolean({
      char: 'f',
      exclusive: ['previous'],
      summary: 'Go on until the wrapper has finished.',
    }),
    container: Flags.string({
      char: 'c',
      helpValue: 'NAME',
      summary: 'Only the containers of this name.',
    }),
    tail: Flags.integer({
      min: -1,
      helpValue: 'LINES',
      summary: 'Only the last lines of each container.',
    }),
    since: durationFlag({ summary: 'Only what is newer than this.' }),
    previous: Flags.boolean({
      char: 'p',
      summary: 'The run before, of the containers that have restarted.',
    }),
    timestamps: Flags.boolean({ summary: 'Give each line its time.' }),
    prefix: Flags.boolean({
      allowNo: true,
      summary:
        'Name the pod and container on each line. By default it does with -f, or if there are several.',
    }),
    ...MEMBER_ACCESS_FLAGS,
  };

  /** The result is the last line, since each is printed as it comes. */
  async run(): Promise<LogLine | undefined> {
    const { argv, flags } = await this.parse(Logs);
    const { container, previous, timestamps, output } = flags;
    const choice = readChoice(argv, flags);
    const access = await this.connect(flags);
    const found = await this.select(access, choice);
    if (!found.length) return undefined;

    const screen = screenOf(process.stdout);
    const style = { prefix: true, timestamps };
    const write = output
      ? await documentWriter(output)
      : (line: LogLine) => `${renderLogLine(line, screen, style)}\n`;
    let last: LogLine | undefined;
    const logs = new access.api.WrapperLogs(access.client, found, {
      container,
      previous,
      ...extent(flags),
      userAgent: `kubectl-mcad/${this.config.version}`,
      members: this.memberContexts(access, flags),
      onLine: line => process.stdout.write(write((last = line))),
      onProblem: message => this.note(`warning: ${message}`),
    });
    try {
      let pods = await logs.pods();
      refuseUnknown(container, pods);
      style.prefix =
        flags.prefix ?? (flags.follow || !isOneLog(pods, container));
      if (flags.follow) {
        await logs.follow();
        pods = await logs.pods();
      }
      const { read, unread } = await logs.read(pods);
      if (unread) process.exitCode = EXIT_CODES.logs.unread;
      else if (!read && !last) this.note(whyNone(pods, previous));
    } finally {
      await logs.close();
    }
    return last;
  }
}
