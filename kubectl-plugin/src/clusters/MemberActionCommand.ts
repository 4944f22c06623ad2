import type { MEMBER_ACTION_PLANS } from '@mcad/core';
import { ClusterCommand, type ClusterAccess } from '../cli/ClusterCommand';
import { reportFailure } from '../cli/failure';
import { bareMemberName, memberName } from '../cli/objectNames';
import { DRY_RUN_FLAG, memberArgs } from './flags';

interface MemberOutcome {
  name: string;
  outcome: 'changed' | 'unchanged';
  message: string;
  warning?: string;
  /** For `evacuate`: the wrappers that go back to the queue, as `namespace/name`. */
  work?: string[];
}

export interface MembersSteered {
  action: keyof typeof MEMBER_ACTION_PLANS;
  dryRun: boolean;
  items: MemberOutcome[];
}

/** A command that takes one action on some members. */
export class MemberActionCommand extends ClusterCommand {
  static action: keyof typeof MEMBER_ACTION_PLANS;

  static strict = false;

  static args = memberArgs("A member's name. There may be several.");

  static flags = { 'dry-run': DRY_RUN_FLAG };

  static names = ({ items }: MembersSteered) => items.map(memberName);

  /** As in kubectl, a name that fails is an error that does not stop the others. */
  async run(): Promise<MembersSteered> {
    const own = this.constructor as typeof MemberActionCommand;
    const { argv, flags } = await this.parse(own);
    const { 'dry-run': dryRun = false, output } = flags;
    const names = new Set(argv.map(word => bareMemberName(String(word))));
    const access = await this.connect(flags);
    const result: MembersSteered = { action: own.action, dryRun, items: [] };
    for (const name of names) {
      try {
        const item = await act(access, name, result);
        result.items.push(item);
        if (!output) this.tell(access, item, result);
      } catch (error) {
        if (error instanceof access.api.ActionRefused)
          error.message = `${name}: ${error.message}`;
        reportFailure(error);
      }
    }
    return output ? this.print(result, output) : result;
  }

  private tell(
    { api }: ClusterAccess,
    item: MemberOutcome,
    { action, dryRun }: MembersSteered,
  ) {
    const { name, outcome, message, warning, work } = item;
    const done = `${action.replace(/e$/, '')}ed${dryRun ? ' (dry run)' : ''}`;
    const words = work?.length
      ? `${api.describeWork(work)} back to the queue.`
      : message;
    this.say(`${name} ${outcome === 'changed' ? done : outcome}: ${words}`);
    if (warning) this.note(`warning: ${warning}`);
  }
}

async function act(
  { api, client }: ClusterAccess,
  name: string,
  { action, dryRun }: MembersSteered,
): Promise<MemberOutcome> {
  const work =
    action === 'evacuate' ? await api.workOnMember(client, name) : undefined;
  const { changed, message, warning } = await api.actOnMember(
    client,
    name,
    action,
    { dryRun },
  );
  return changed
    ? { name, outcome: 'changed', message, warning, work }
    : { name, outcome: 'unchanged', message };
}
