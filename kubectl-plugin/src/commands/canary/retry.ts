import { ActionCommand } from '../../rollout/ActionCommand';
import { example } from '../../rollout/arguments';

export class CanaryRetry extends ActionCommand {
  static action = 'retry' as const;

  static summary =
    'Give a failed canary another try, or let a stopped update go on.';

  static examples = [
    example(
      'After mending a cause outside the template:',
      'retry agent -n monitoring',
    ),
  ];
}
