import type { Overview } from '@mcad/client';
import { Flags } from '@oclif/core';
import { ClusterCommand } from '../cli/ClusterCommand';
import { rolloutName, wrapperName } from '../cli/objectNames';
import { renderOverview } from '../rollout/renderOverview';
import { follow } from '../terminal/follow';

export class Status extends ClusterCommand {
  static summary =
    'Show capacity, what runs, what waits and why, and roll-outs.';

  static examples = [
    {
      description: "The queue of your context's namespace:",
      command: '<%= config.bin %> status',
    },
    {
      description: 'The whole queue, live until Ctrl-C:',
      command: '<%= config.bin %> status -A --watch',
    },
  ];

  static flags = {
    watch: Flags.boolean({
      char: 'w',
      summary: 'Keep it up to date until Ctrl-C.',
    }),
  };

  static names = ({ queue, rollouts = [] }: Overview) => [
    ...(queue
      ? [...queue.running, ...queue.waiting, ...queue.finished]
      : []
    ).map(wrapperName),
    ...rollouts.map(rolloutName),
  ];

  async run(): Promise<Overview | undefined> {
    const { flags } = await this.parse(Status);
    const { api, client, scope } = await this.connect(flags);
    if (flags.watch) {
      return follow(
        signal => api.watchOverview(client, scope, signal),
        flags.output ?? renderOverview,
      );
    }
    const report = await api.readOverview(client, scope);
    return this.print(report, flags.output ?? renderOverview);
  }
}
