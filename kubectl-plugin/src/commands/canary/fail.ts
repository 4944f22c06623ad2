import { ActionCommand } from '../../rollout/ActionCommand';
import { example } from '../../rollout/arguments';

export class CanaryFail extends ActionCommand {
  static action = 'fail' as const;

  static summary =
    'Fail the canary, and roll its pods back. The spec stays as it is.';

  static examples = [
    example('Take a bad version off its nodes:', 'fail agent -n monitoring'),
  ];
}
