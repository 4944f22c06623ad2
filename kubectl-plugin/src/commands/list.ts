import { ClusterCommand } from '../cli/ClusterCommand';
import { SELECTOR_FLAG, WATCH_FLAG } from '../cli/flags';
import { wrapperName } from '../cli/objectNames';
import {
  renderList,
  renderWideList,
  type WrapperList,
} from '../queue/renderList';
import { followList } from '../terminal/follow';

export class List extends ClusterCommand {
  static summary = "List wrappers in the queue's order.";

  static examples = [
    {
      description: 'Those of one namespace:',
      command: '<%= config.bin %> list -n team-a',
    },
    {
      description: 'Those with a label, in all namespaces, as JSON:',
      command: '<%= config.bin %> list -A -l project=llm -o json',
    },
  ];

  static flags = { selector: SELECTOR_FLAG, watch: WATCH_FLAG };

  static names = ({ items }: WrapperList) => items.map(wrapperName);

  async run(): Promise<WrapperList | undefined> {
    const { flags } = await this.parse(List);
    const { api, client, scope } = await this.connect(flags);
    const selection = { ...scope, labelSelector: flags.selector };
    const presentation =
      flags.output ?? (flags.wide ? renderWideList : renderList);
    if (flags.watch) {
      return followList(
        stop => api.watchWrappers(client, selection, stop),
        scope,
        presentation,
      );
    }
    const items = await api.listWrappers(client, selection);
    if (!flags.output) this.noteIfEmpty({ ...scope, items }, 'wrappers');
    return this.print({ ...scope, items }, presentation);
  }
}
