import { ActionCommand } from '../../rollout/ActionCommand';
import { example } from '../../rollout/arguments';

export class CanaryUnfreeze extends ActionCommand {
  static action = 'unfreeze' as const;

  static summary = 'Lift a freeze.';

  static examples = [
    example('Let the roll-out go on:', 'unfreeze agent -n monitoring'),
  ];
}
