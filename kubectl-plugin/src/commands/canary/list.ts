import { ClusterCommand } from '../../cli/ClusterCommand';
import { SELECTOR_FLAG } from '../../cli/flags';
import { rolloutName } from '../../cli/objectNames';
import { example } from '../../rollout/arguments';
import { renderRollouts, type RolloutList } from '../../rollout/renderTables';

export class CanaryList extends ClusterCommand {
  static summary = 'List ExtendedDaemonSets, and where their roll-outs stand.';

  static examples = [example('Those of all namespaces:', 'list -A')];

  static flags = { selector: SELECTOR_FLAG };

  static names = ({ items }: RolloutList) => items.map(rolloutName);

  async run(): Promise<RolloutList> {
    const { flags } = await this.parse(CanaryList);
    const { api, client, scope } = await this.connect(flags);
    const selection = { ...scope, labelSelector: flags.selector };
    const list = { ...scope, items: await api.listRollouts(client, selection) };
    if (!flags.output) this.noteIfEmpty(list, 'ExtendedDaemonSets');
    return this.print(list, flags.output ?? renderRollouts);
  }
}
