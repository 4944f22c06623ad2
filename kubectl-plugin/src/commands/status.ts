import type { QueueReport } from '@mcad/client';
import { Flags } from '@oclif/core';
import { ClusterCommand } from '../cli/ClusterCommand';
import { renderStatus } from '../queue/renderStatus';
import { follow } from '../terminal/follow';

export class Status extends ClusterCommand {
  static summary = 'Show capacity, what runs, and what waits and why.';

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

  async run(): Promise<QueueReport | undefined> {
    const { flags } = await this.parse(Status);
    const { api, client, scope } = await this.connect(flags);
    if (flags.watch) {
      return follow(
        signal => api.watchQueue(client, scope, signal),
        flags.output ?? renderStatus,
      );
    }
    const report = await api.readQueue(client, scope);
    return this.print(report, flags.output ?? renderStatus);
  }
}
