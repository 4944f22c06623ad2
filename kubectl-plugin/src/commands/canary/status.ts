import type { RolloutReport } from '@mcad/client';
import { parseDuration } from '@mcad/core';
import { Errors, Flags } from '@oclif/core';
import { ClusterCommand } from '../../cli/ClusterCommand';
import { EXIT_CODES } from '../../cli/exitCodes';
import { rolloutName } from '../../cli/objectNames';
import { example, ROLLOUT_ARGS } from '../../rollout/arguments';
import { awaitVerdict } from '../../rollout/awaitVerdict';
import { renderRollout } from '../../rollout/renderRollout';
import { follow } from '../../terminal/follow';
import type { DataFormat } from '../../terminal/serialize';

/** A timer that is longer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

function timeLimit(text = '0'): AbortSignal {
  const limit = parseDuration(text);
  if (limit === undefined || limit < 0) {
    const message = `--timeout is a duration such as 90s or 1h30m, not "${text}"`;
    throw new Errors.CLIError(message);
  }
  return limit
    ? AbortSignal.timeout(Math.min(Math.ceil(limit), LONGEST_TIMER_MS))
    : new AbortController().signal;
}

export class CanaryStatus extends ClusterCommand {
  static summary = 'Show where a roll-out stands, or wait for its end.';

  static description =
    'It exits with 3 if the canary has failed or the spec is invalid. With --wait, 0 means that the roll-out of the present spec is complete, and 4 that the time ran out.';

  static examples = [
    example('Live until Ctrl-C:', 'status agent -n monitoring --watch'),
    example(
      'A CI gate, after kubectl apply:',
      'status agent --wait --timeout 1h',
    ),
  ];

  static args = ROLLOUT_ARGS;

  static flags = {
    watch: Flags.boolean({
      char: 'w',
      exclusive: ['wait'],
      summary: 'Keep it up to date until Ctrl-C.',
    }),
    wait: Flags.boolean({
      summary: 'Print each change until it is done or has failed.',
    }),
    timeout: Flags.string({
      dependsOn: ['wait'],
      helpValue: 'DURATION',
      summary: 'The longest wait, such as 30m. By default there is no limit.',
    }),
  };

  static names = ({ rollout }: RolloutReport) => [rolloutName(rollout)];

  async run(): Promise<RolloutReport | undefined> {
    const { args, flags } = await this.parse(CanaryStatus);
    const limit = timeLimit(flags.timeout);
    const { api, client, scope } = await this.connect(flags);
    const ref = { ...scope, ...args };
    const presentation = flags.output ?? renderRollout;
    if (flags.watch) {
      return follow(stop => api.watchRollout(client, ref, stop), presentation);
    }
    if (flags.wait) {
      const reports = api.watchRollout(client, ref, limit, { brief: true });
      return this.wait(reports, flags);
    }
    const report = await api.readRollout(client, ref);
    if (report.rollout.verdict === 'failed') {
      process.exitCode = EXIT_CODES.failed;
    }
    return this.print(report, presentation);
  }

  /** It takes no signals, so that a gate that is interrupted does not exit with 0. */
  private async wait(
    reports: AsyncIterable<RolloutReport>,
    { output, timeout }: { output?: DataFormat; timeout?: string },
  ) {
    const progress = output ? process.stderr : process.stdout;
    const report = await awaitVerdict(reports, progress);
    const verdict = report?.rollout.verdict ?? 'in progress';
    if (verdict === 'failed') process.exitCode = EXIT_CODES.failed;
    if (verdict === 'in progress') {
      process.stderr.write(`error: it was not done within ${timeout}\n`);
      process.exitCode = EXIT_CODES.timedOut;
    }
    return report && output ? this.print(report, output) : report;
  }
}
