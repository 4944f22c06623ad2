import { ActionCommand } from '../../rollout/ActionCommand';
import { example } from '../../rollout/arguments';

export class CanaryPause extends ActionCommand {
  static action = 'pause' as const;

  static summary =
    'Pause the canary, or the rolling update, of the latest revision.';

  static examples = [
    example(
      "Stop the canary's clock while you look at it:",
      'pause agent -n monitoring',
    ),
  ];
}
