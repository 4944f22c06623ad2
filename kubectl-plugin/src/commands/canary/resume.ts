import { ActionCommand } from '../../rollout/ActionCommand';
import { example } from '../../rollout/arguments';

export class CanaryResume extends ActionCommand {
  static action = 'resume' as const;

  static summary = 'Lift a pause. An automatic one does not come back.';

  static examples = [
    example('Let a paused canary go on:', 'resume agent -n monitoring'),
  ];
}
