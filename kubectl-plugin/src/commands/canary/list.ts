import { ClusterCommand } from '../../cli/ClusterCommand';
import { SELECTOR_FLAG, WATCH_FLAG } from '../../cli/flags';
import { rolloutName } from '../../cli/objectNames';
import { example } from '../../rollout/arguments';
import {
  renderRollouts,
  renderWideRollouts,
  type ListedRollouts,
} from '../../rollout/renderTables';
import { followList } from '../../terminal/follow';

export class CanaryList extends ClusterCommand {
  static summary = 'List ExtendedDaemonSets, and where their roll-outs stand.';

  static examples = [example('Those of all namespaces:', 'list -A')];

  static flags = { selector: SELECTOR_FLAG, watch: WATCH_FLAG };

  static names = ({ items }: ListedRollouts) => items.map(rolloutName);

  async run(): Promise<ListedRollouts | undefined> {
    const { flags } = await this.parse(CanaryList);
    const { api, client, scope } = await this.connect(flags);
    const selection = { ...scope, labelSelector: flags.selector };
    const presentation =
      flags.output ?? (flags.wide ? renderWideRollouts : renderRollouts);
    if (flags.watch) {
      return followList(
        stop => api.watchRollouts(client, selection, stop),
        scope,
        presentation,
      );
    }
    const list = { ...scope, items: await api.listRollouts(client, selection) };
    if (!flags.output) this.noteIfEmpty(list, 'ExtendedDaemonSets');
    return this.print(list, presentation);
  }
}
