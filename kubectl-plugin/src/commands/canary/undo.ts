import type { RolloutActionResult } from '@mcad/client';
import { ClusterCommand } from '../../cli/ClusterCommand';
import { ActionCommand, renderAction } from '../../rollout/ActionCommand';
import { example, revisionFlag, ROLLOUT_ARGS } from '../../rollout/arguments';

export class CanaryUndo extends ClusterCommand {
  static summary = "Put an earlier revision's template back in the spec.";

  static examples = [
    example('Back to the last that was active:', 'undo agent -n monitoring'),
    example('Back to one from the history:', 'undo agent --to-revision 3'),
  ];

  static args = ROLLOUT_ARGS;

  static flags = {
    ...ActionCommand.flags,
    'to-revision': revisionFlag('The revision to go back to.'),
  };

  static names = ActionCommand.names;

  async run(): Promise<RolloutActionResult> {
    const { args, flags } = await this.parse(CanaryUndo);
    const { api, client, scope } = await this.connect(flags);
    const result = await api.undoRollout(
      client,
      { ...scope, ...args },
      { toRevision: flags['to-revision'], seenRevision: flags.revision },
    );
    return this.print(result, flags.output ?? renderAction);
  }
}
