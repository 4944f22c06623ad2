import { ActionCommand } from '../../rollout/ActionCommand';
import { example, revisionFlag, ROLLOUT_ARGS } from '../../rollout/arguments';

export class CanaryAdvance extends ActionCommand {
  static action = 'advance' as const;

  static summary = "Open the manual gate of the canary's present wave.";

  static description =
    'The wave still ends only once its pods are ready and its verdicts pass. To skip all the waves that are left, use promote.';

  static examples = [
    example('Whichever wave is running:', 'advance driver -n gpu'),
    example(
      'Only if it is still the one that you checked:',
      'advance driver --revision 7 --wave 1',
    ),
  ];

  static args = ROLLOUT_ARGS;

  static flags = {
    ...ActionCommand.flags,
    wave: revisionFlag('Refuse unless the canary is at this wave.'),
  };

  async run() {
    const { args, flags } = await this.parse(CanaryAdvance);
    return this.act(args, flags);
  }
}
