import { ActionCommand } from '../../rollout/ActionCommand';
import { example } from '../../rollout/arguments';

export class CanaryRetry extends ActionCommand {
  static action = 'retry' as const;

  static summary = 'Give a template whose canary has failed another one.';

  static examples = [
    example(
      'After mending a cause outside the template:',
      'retry agent -n monitoring',
    ),
  ];
}
