import type { RemovedMember } from '@mcad/client';
import { Flags } from '@oclif/core';
import { ClusterCommand, type ClusterAccess } from '../../cli/ClusterCommand';
import { example } from '../../cli/example';
import { EXIT_CODES } from '../../cli/exitCodes';
import { durationFlag } from '../../cli/flags';
import { memberName } from '../../cli/objectNames';
import { timeLimit } from '../../cli/timeLimit';
import {
  DRY_RUN_FLAG,
  MEMBER_ACCESS_FLAGS,
  memberArgs,
  SECRET_NAMESPACE_FLAG,
} from '../../clusters/flags';
import { changeLine } from '../../clusters/renderMembers';

const USUAL_TIMEOUT_MS = 60_000;

export class ClustersRemove extends ClusterCommand {
  static summary =
    "Remove a member, with its Secret and the hub's account there.";

  static description =
    "It refuses while the hub's wrappers are at work there, and names them. The copies of finished wrappers go, with their logs. Work that was submitted straight to the member is left alone. Run again, it cleans up what is left. It exits with 4 if the time ran out. After that or Ctrl-C, the member is only cordoned. It leaves a Secret or an account that add did not make, and warns of an account that it cannot reach.";

  static examples = [
    example('One that has no work:', 'clusters remove east'),
    example(
      'Once its work has ended:',
      'clusters remove east --wait --timeout 8h',
    ),
  ];

  static args = memberArgs("The member's name.");

  static flags = {
    wait: Flags.boolean({
      summary: 'Cordon it, and wait for its work to end.',
    }),
    timeout: durationFlag({
      summary:
        'The longest wait. By default 1m, and with --wait there is no limit.',
    }),
    ...MEMBER_ACCESS_FLAGS,
    'secret-namespace': SECRET_NAMESPACE_FLAG,
    'ignore-not-found': Flags.boolean({
      summary: 'Take a name that is missing for a success.',
    }),
    'dry-run': DRY_RUN_FLAG,
  };

  static names = (removed: RemovedMember) =>
    removed.outcome === 'removed' ? [memberName(removed)] : [];

  async run(): Promise<RemovedMember> {
    const { args, flags } = await this.parse(ClustersRemove);
    const { name } = args;
    const { wait, output, 'dry-run': dryRun } = flags;
    const access = await this.connect(flags);
    const { api, client } = access;
    const removed = await api.removeMember(client, name, {
      wait,
      dryRun,
      contexts: this.memberContexts(access, flags),
      secretNamespace: flags['secret-namespace'],
      signal: timeLimit(flags.timeout ?? (wait ? undefined : USUAL_TIMEOUT_MS)),
      onChange: change => output || this.say(changeLine(change, name, dryRun)),
      onProgress: message => this.note(message),
      onWarning: message => this.note(`warning: ${message}`),
    });
    const isUnknown = removed.outcome === 'absent' && !removed.changes.length;
    if (isUnknown && !flags['ignore-not-found']) throw api.noSuchMember(name);
    this.noteWhatIsLeft(access, removed);
    return output ? this.print(removed, output) : removed;
  }

  private noteWhatIsLeft(
    { api }: ClusterAccess,
    { name, outcome, work }: RemovedMember,
  ) {
    if (outcome === 'removed' && work.length)
      this.note(`It would first wait for ${api.describeWork(work)}.`);
    if (outcome === 'removed' || outcome === 'absent') return;
    this.note(
      outcome === 'draining'
        ? `error: timed out, with ${api.describeWork(work)} still on ${name}. It stays cordoned.`
        : `error: timed out before the hub let ${name} go. "kubectl mcad doctor" says what is wrong. Run this again to clean up the rest.`,
    );
    process.exitCode = EXIT_CODES.clustersRemove.timedOut;
  }
}
