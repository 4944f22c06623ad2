import { ActionCommand } from '../../rollout/ActionCommand';
import { example } from '../../rollout/arguments';

export class CanaryFreeze extends ActionCommand {
  static action = 'freeze' as const;

  static summary =
    'Create and delete no pod, for any revision, until unfreeze.';

  static examples = [
    example(
      'Keep everything as it is during an incident:',
      'freeze agent -n monitoring',
    ),
  ];
}
