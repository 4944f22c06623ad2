import type { RolloutHistory } from '@mcad/client';
import { ClusterCommand } from '../../cli/ClusterCommand';
import { example, ROLLOUT_ARGS } from '../../rollout/arguments';
import { renderHistory } from '../../rollout/renderTables';

export class CanaryHistory extends ClusterCommand {
  static summary = "List a roll-out's revisions, and why any failed.";

  static examples = [
    example('Find a revision to go back to:', 'history agent -n monitoring'),
  ];

  static args = ROLLOUT_ARGS;

  static names = ({ items }: RolloutHistory) =>
    items.map(
      ({ replicaSet }) =>
        `extendeddaemonsetreplicaset.datadoghq.com/${replicaSet}`,
    );

  async run(): Promise<RolloutHistory> {
    const { args, flags } = await this.parse(CanaryHistory);
    const { api, client, scope } = await this.connect(flags);
    const history = await api.readRolloutHistory(client, { ...scope, ...args });
    if (!flags.output) this.noteIfEmpty(history, 'revisions');
    return this.print(history, flags.output ?? renderHistory);
  }
}
