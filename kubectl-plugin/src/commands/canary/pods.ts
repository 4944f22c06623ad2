import type { RolloutPods } from '@mcad/client';
import { Flags } from '@oclif/core';
import { ClusterCommand } from '../../cli/ClusterCommand';
import { WATCH_FLAG } from '../../cli/flags';
import { example, ROLLOUT_ARGS } from '../../rollout/arguments';
import { renderPods } from '../../rollout/renderTables';
import { follow } from '../../terminal/follow';
import { reread } from '../../terminal/reread';

export class CanaryPods extends ClusterCommand {
  static summary = "List a roll-out's pods by node, with their revisions.";

  static examples = [
    example('All of them:', 'pods agent -n monitoring'),
    example('Those in trouble:', 'pods agent --select not-ready'),
  ];

  static args = ROLLOUT_ARGS;

  static flags = {
    select: Flags.option({
      options: ['canary', 'not-ready'] as const,
      helpValue: 'canary|not-ready',
      summary: 'Only the pods of the canary, or those that are not ready.',
    })(),
    watch: WATCH_FLAG,
  };

  static names = ({ items }: RolloutPods) =>
    items.map(({ name }) => `pod/${name}`);

  async run(): Promise<RolloutPods | undefined> {
    const { args, flags } = await this.parse(CanaryPods);
    const { api, client, scope } = await this.connect(flags);
    const read = async () => {
      const all = await api.listRolloutPods(client, { ...scope, ...args });
      const items = all.items.filter(({ canary, ready }) =>
        flags.select ? { canary, 'not-ready': !ready }[flags.select] : true,
      );
      return { ...all, items };
    };
    if (flags.watch) return follow(reread(read), flags.output ?? renderPods);
    const pods = await read();
    if (!flags.output) this.noteIfEmpty(pods, 'such pods');
    return this.print(pods, flags.output ?? renderPods);
  }
}
