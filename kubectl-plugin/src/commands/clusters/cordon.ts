import { example } from '../../cli/example';
import { MemberActionCommand } from '../../clusters/MemberActionCommand';

export class ClustersCordon extends MemberActionCommand {
  static summary = 'Send a member no new work. What it has runs on.';

  static examples = [example('Before maintenance:', 'clusters cordon east')];

  static action = 'cordon' as const;
}
