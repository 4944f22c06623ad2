import { ActionCommand } from '../../rollout/ActionCommand';
import { example } from '../../rollout/arguments';

export class CanaryPause extends ActionCommand {
  static action = 'pause' as const;

  static summary = "Pause the latest revision's canary or rolling update.";

  static description =
    'A roll-out that is up to date or rolled back has nothing to pause. To hold the next template back, freeze it.';

  static examples = [
    example(
      "Stop the canary's clock while you look at it:",
      'pause agent -n monitoring',
    ),
  ];
}
