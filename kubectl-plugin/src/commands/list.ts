import { ClusterCommand } from '../cli/ClusterCommand';
import { SELECTOR_FLAG } from '../cli/flags';
import { wrapperName } from '../cli/objectNames';
import { renderList, type WrapperList } from '../queue/renderList';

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

  static flags = { selector: SELECTOR_FLAG };

  static names = ({ items }: WrapperList) => items.map(wrapperName);

  async run(): Promise<WrapperList> {
    const { flags } = await this.parse(List);
    const { api, client, scope } = await this.connect(flags);
    const labelSelector = flags.selector;
    const items = await api.listWrappers(client, { ...scope, labelSelector });
    if (!flags.output) this.noteIfEmpty({ ...scope, items }, 'wrappers');
    return this.print({ ...scope, items }, flags.output ?? renderList);
  }
}
