import type { RolloutActionResult } from '@mcad/client';
import { ClusterCommand } from '../../cli/ClusterCommand';
import { ActionCommand, renderAction } from '../../rollout/ActionCommand';
import { DRY_RUN_FLAG, example, ROLLOUT_ARGS } from '../../rollout/arguments';

export class CanaryRestart extends ClusterCommand {
  static summary = 'Replace every pod, as an update would.';

  static description =
    'It stamps the template as kubectl rollout restart does, so the restart gets a canary, keeps to maxUnavailable and spares busy nodes.';

  static examples = [
    example('After its ConfigMap has changed:', 'restart agent -n monitoring'),
  ];

  static args = ROLLOUT_ARGS;

  static flags = { ...ActionCommand.flags, 'dry-run': DRY_RUN_FLAG };

  static names = ActionCommand.names;

  async run(): Promise<RolloutActionResult> {
    const { args, flags } = await this.parse(CanaryRestart);
    const { api, client, scope } = await this.connect(flags);
    const result = await api.restartRollout(
      client,
      { ...scope, ...args },
      { seenRevision: flags.revision, dryRun: flags['dry-run'] },
    );
    return this.print(result, flags.output ?? renderAction);
  }
}
