import { Flags } from '@oclif/core';
import { ClusterCommand } from '../cli/ClusterCommand';
import { renderList, type WrapperList } from '../queue/renderList';
import { printable } from '../terminal/printable';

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

  static flags = {
    selector: Flags.string({
      char: 'l',
      helpValue: 'SELECTOR',
      summary: 'Only those whose labels match, as in kubectl.',
    }),
  };

  async run(): Promise<WrapperList> {
    const { flags } = await this.parse(List);
    const { api, client, scope } = await this.connect(flags);
    const labelSelector = flags.selector;
    const items = await api.listWrappers(client, { ...scope, labelSelector });
    if (!items.length && !flags.output) {
      const place = scope.namespace ? ` in namespace ${scope.namespace}` : '';
      process.stderr.write(`No wrappers found${printable(place)}.\n`);
    }
    return this.print({ ...scope, items }, flags.output ?? renderList);
  }
}
