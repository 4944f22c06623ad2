import { ActionCommand } from '../../rollout/ActionCommand';
import { example } from '../../rollout/arguments';

export class CanaryPromote extends ActionCommand {
  static action = 'promote' as const;

  static summary = 'End the canary, and roll its revision out to every node.';

  static examples = [
    example('Whichever canary is running:', 'promote agent -n monitoring'),
    example(
      'Only if it is still the one that you tested:',
      'promote agent --revision 7',
    ),
  ];
}
