import type { MemberList } from '@mcad/client';
import { ClusterCommand } from '../../cli/ClusterCommand';
import { example } from '../../cli/example';
import { SELECTOR_FLAG, WATCH_FLAG } from '../../cli/flags';
import { memberName } from '../../cli/objectNames';
import {
  faultOf,
  renderMembers,
  renderWideMembers,
} from '../../clusters/renderMembers';
import { followList } from '../../terminal/follow';

export class ClustersList extends ClusterCommand {
  static summary = "List a hub's members, with their state, capacity and use.";

  static description =
    "Use includes the work that was submitted straight to a member. Anyone who is signed in may ask. Why a member is not ready is a line on stderr, and a column of -o wide. STATE may add Cordoned or Removing, and WRAPPERS counts only the hub's.";

  static examples = [
    example('With namespaces, labels and messages:', 'clusters list -o wide'),
    example('Those with a label, live:', 'clusters list -l region=east -w'),
  ];

  static flags = { selector: SELECTOR_FLAG, watch: WATCH_FLAG };

  static names = ({ items }: MemberList) => items.map(memberName);

  async run(): Promise<MemberList | undefined> {
    const { flags } = await this.parse(ClustersList);
    const { api, client } = await this.connect(flags);
    const selection = { labelSelector: flags.selector };
    const presentation =
      flags.output ?? (flags.wide ? renderWideMembers : renderMembers);
    const list = await api.listMembers(client, selection);
    const { notices, items } = list;
    if (!flags.output) {
      for (const { message } of notices) this.note(`warning: ${message}`);
      this.noteIfEmpty(list, 'members');
    }
    if (flags.watch) {
      const watch = (stop: AbortSignal) =>
        api.watchMembers(client, selection, stop);
      return followList(watch, { notices: [] }, presentation);
    }
    await this.print(list, presentation);
    if (presentation === renderMembers)
      items.flatMap(each => faultOf(each) ?? []).forEach(f => this.note(f));
    return list;
  }
}
