import type { RolloutReport } from '@mcad/client';
import { formatDuration } from '@mcad/core';
import { Flags } from '@oclif/core';
import { ClusterCommand } from '../../cli/ClusterCommand';
import { EXIT_CODES } from '../../cli/exitCodes';
import { durationFlag } from '../../cli/flags';
import { rolloutName } from '../../cli/objectNames';
import { timeLimit } from '../../cli/timeLimit';
import { example, ROLLOUT_ARGS } from '../../rollout/arguments';
import { awaitVerdict } from '../../rollout/awaitVerdict';
import { renderRollout } from '../../rollout/renderRollout';
import { follow } from '../../terminal/follow';
import type { DataFormat } from '../../terminal/serialize';

export class CanaryStatus extends ClusterCommand {
  static summary = 'Show where a roll-out stands, or wait for its end.';

  static description =
    'It exits with 3 if the canary or the update has failed, nodes lack what it took from them, or the spec is invalid. With --wait, 0 means that the roll-out of the present spec is complete, and 4 that the time ran out. The wait goes on through a pause, a stall and a restart of the API server, so give it --timeout. It does not wait for nodes that were down, unhealthy or tainted before their update.';

  static examples = [
    example('Live until Ctrl-C:', 'status agent -n monitoring --watch'),
    example('In CI, after kubectl apply:', 'status agent --wait --timeout 1h'),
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
    timeout: durationFlag({
      dependsOn: ['wait'],
      summary: 'The longest wait, such as 30m. By default there is no limit.',
    }),
  };

  static names = ({ rollout }: RolloutReport) => [rolloutName(rollout)];

  async run(): Promise<RolloutReport | undefined> {
    const { args, flags } = await this.parse(CanaryStatus);
    const limit = timeLimit(flags.timeout || undefined);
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
      process.exitCode = EXIT_CODES.canaryStatus.failed;
    }
    return this.print(report, presentation);
  }

  /** It takes no signals, so that a wait that is interrupted does not exit with 0. */
  private async wait(
    reports: AsyncIterable<RolloutReport>,
    { output, timeout = 0 }: { output?: DataFormat; timeout?: number },
  ) {
    const progress = output ? process.stderr : process.stdout;
    const report = await awaitVerdict(reports, progress);
    const verdict = report?.rollout.verdict ?? 'in progress';
    if (verdict === 'failed') process.exitCode = EXIT_CODES.canaryStatus.failed;
    if (verdict === 'in progress') {
      process.stderr.write(
        `error: it was not done within ${formatDuration(timeout)}\n`,
      );
      process.exitCode = EXIT_CODES.canaryStatus.timedOut;
    }
    return report && output ? this.print(report, output) : report;
  }
}
