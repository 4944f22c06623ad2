import { ClusterCommand } from '../cli/ClusterCommand';
import { example } from '../cli/example';
import { SELECTOR_FLAG, WATCH_FLAG } from '../cli/flags';
import { wrapperName } from '../cli/objectNames';
import {
  renderList,
  renderWideList,
  type ListedWrappers,
} from '../queue/renderList';
import { followList } from '../terminal/follow';

export class List extends ClusterCommand {
  static summary = "List wrappers in the queue's order.";

  static examples = [
    example('Those of one namespace:', 'list -n team-a'),
    example(
      'Those with a label, in all namespaces, as JSON:',
      'list -A -l project=llm -o json',
    ),
  ];

  static flags = { selector: SELECTOR_FLAG, watch: WATCH_FLAG };

  static names = ({ items }: ListedWrappers) => items.map(wrapperName);

  async run(): Promise<ListedWrappers | undefined> {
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
