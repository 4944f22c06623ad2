import { example } from '../../cli/example';
import { MemberActionCommand } from '../../clusters/MemberActionCommand';

export class ClustersUncordon extends MemberActionCommand {
  static summary = 'Let a member get work again.';

  static examples = [example('After maintenance:', 'clusters uncordon east')];

  static action = 'uncordon' as const;
}
