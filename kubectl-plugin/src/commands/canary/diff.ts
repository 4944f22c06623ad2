import { ClusterCommand } from '../../cli/ClusterCommand';
import { example, revisionFlag, ROLLOUT_ARGS } from '../../rollout/arguments';
import { renderDiff, type RolloutDiffLines } from '../../rollout/renderDiff';

export class CanaryDiff extends ClusterCommand {
  static summary = 'Show how the template differs from the one before it.';

  static examples = [
    example('What the canary changes:', 'diff agent -n monitoring'),
    example(
      'All that changed since revision 3:',
      'diff agent --from-revision 3',
    ),
  ];

  static args = ROLLOUT_ARGS;

  static flags = {
    'from-revision': revisionFlag(
      'Compare with this, and not with what undo would go back to.',
    ),
  };

  async run(): Promise<RolloutDiffLines> {
    const { args, flags } = await this.parse(CanaryDiff);
    const { api, client, scope } = await this.connect(flags);
    const [sides, { unifiedDiff }] = await Promise.all([
      api.diffRollout(client, { ...scope, ...args }, flags['from-revision']),
      import('../../rollout/unifiedDiff'),
    ]);
    const diff = { ...sides, lines: unifiedDiff(sides) };
    return this.print(diff, flags.output ?? renderDiff);
  }
}
