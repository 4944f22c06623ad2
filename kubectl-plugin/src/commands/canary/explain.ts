import { explainRollout } from '@mcad/core';
import { ClusterCommand } from '../../cli/ClusterCommand';
import { example, ROLLOUT_ARGS } from '../../rollout/arguments';
import {
  renderExplanation,
  type ExplainedRollout,
} from '../../rollout/renderExplanation';

export class CanaryExplain extends ClusterCommand {
  static summary = 'Say what a roll-out waits for, and what would move it on.';

  static examples = [example('Why is it not done?', 'explain driver -n gpu')];

  static args = ROLLOUT_ARGS;

  async run(): Promise<ExplainedRollout> {
    const { args, flags } = await this.parse(CanaryExplain);
    const { api, client, scope } = await this.connect(flags);
    const report = await api.readRollout(client, { ...scope, ...args });
    const explained = { ...report, ...explainRollout(report.rollout) };
    return this.print(explained, flags.output ?? renderExplanation);
  }
}
