import type { RolloutActionResult } from '@mcad/client';
import { ClusterCommand } from '../../cli/ClusterCommand';
import { ActionCommand, renderAction } from '../../rollout/ActionCommand';
import {
  DRY_RUN_FLAG,
  example,
  revisionFlag,
  ROLLOUT_ARGS,
} from '../../rollout/arguments';

export class CanaryUndo extends ClusterCommand {
  static summary = "Put an earlier revision's template back in the spec.";

  static description =
    'A revision that was healthy comes back with no canary and no slow start, broken pods first. One that failed or was undone is chosen only by --to-revision.';

  static examples = [
    example('Back to the last good one:', 'undo agent -n monitoring'),
    example('See first what it would do:', 'undo agent --dry-run'),
    example('Back to one from the history:', 'undo agent --to-revision 3'),
  ];

  static args = ROLLOUT_ARGS;

  static flags = {
    ...ActionCommand.flags,
    'to-revision': revisionFlag('The revision to go back to.'),
    'dry-run': DRY_RUN_FLAG,
  };

  static names = ActionCommand.names;

  async run(): Promise<RolloutActionResult> {
    const { args, flags } = await this.parse(CanaryUndo);
    const { api, client, scope } = await this.connect(flags);
    const result = await api.undoRollout(
      client,
      { ...scope, ...args },
      {
        toRevision: flags['to-revision'],
        seenRevision: flags.revision,
        dryRun: flags['dry-run'],
      },
    );
    return this.print(result, flags.output ?? renderAction);
  }
}
