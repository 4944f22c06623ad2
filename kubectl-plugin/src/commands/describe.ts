import type { WrapperDetails } from '@mcad/client';
import { ClusterCommand } from '../cli/ClusterCommand';
import { WRAPPER_ARGS, wrapperName } from '../cli/objectNames';
import { renderDetails } from '../queue/renderDetails';

export class Describe extends ClusterCommand {
  static summary = 'Show one wrapper with its items, pods, history and Events.';

  static examples = [
    {
      description: 'Why it waits, or how it is doing:',
      command: '<%= config.bin %> describe train -n team-a',
    },
    {
      description: 'The same, in whichever namespace it is:',
      command: '<%= config.bin %> describe train -A',
    },
  ];

  static args = WRAPPER_ARGS;

  static names = ({ wrapper }: WrapperDetails) => [wrapperName(wrapper)];

  async run(): Promise<WrapperDetails> {
    const { args, flags } = await this.parse(Describe);
    const { api, client, scope } = await this.connect(flags);
    const details = await api.describeWrapper(client, { ...scope, ...args });
    return this.print(details, flags.output ?? renderDetails);
  }
}
