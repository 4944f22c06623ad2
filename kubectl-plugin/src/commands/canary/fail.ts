import { ActionCommand } from '../../rollout/ActionCommand';
import { example } from '../../rollout/arguments';

export class CanaryFail extends ActionCommand {
  static action = 'fail' as const;

  static summary = 'Fail the canary: roll its pods back, and leave the spec.';

  static examples = [
    example('Take a bad version off its nodes:', 'fail agent -n monitoring'),
  ];
}
