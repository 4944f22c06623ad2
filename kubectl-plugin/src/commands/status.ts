import type { Overview } from '@mcad/client';
import { ClusterCommand } from '../cli/ClusterCommand';
import { example } from '../cli/example';
import { SELECTOR_FLAG, WATCH_FLAG } from '../cli/flags';
import { rolloutName, WHOLE_QUEUE, wrapperName } from '../cli/objectNames';
import { renderOverview } from '../rollout/renderOverview';
import { follow } from '../terminal/follow';

export class Status extends ClusterCommand {
  static summary =
    'Show capacity, what runs, what waits and why, and roll-outs.';

  static description =
    'A number is a position among all namespaces, and - is waiting with none: just submitted, beyond the first 500, or kept out of the queue. ‖ is on hold, ● running, ! in trouble, and ◐ starting, retrying or stopping. ✓ and ✗ are the latest three that completed or failed. ? is an unreachable member or an unknown outcome. * marks a priority that a cap or ageing changed. LEFT is what remains of the time limit, or of an activeDeadlineSeconds that ends first. In a cluster of more than 2,000 jobs, it reads only the start of each long list, and --watch reads again every 5 s. -o always gives all.';

  static examples = [
    example("The queue of your context's namespace:", 'status'),
    example('The whole queue, live until Ctrl-C:', 'status -A --watch'),
  ];

  static flags = { selector: SELECTOR_FLAG, watch: WATCH_FLAG };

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
    const selection = {
      ...scope,
      ...WHOLE_QUEUE,
      labelSelector: flags.selector,
      abridged: !flags.output,
    };
    if (flags.watch) {
      return follow(
        signal => api.watchOverview(client, selection, signal),
        flags.output ?? renderOverview,
      );
    }
    const report = await api.readOverview(client, {
      ...selection,
      fromCache: true,
    });
    return this.print(report, flags.output ?? renderOverview);
  }
}
