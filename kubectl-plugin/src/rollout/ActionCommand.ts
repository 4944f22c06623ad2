import type { RolloutActionResult } from '@mcad/client';
import type { RolloutAction } from '@mcad/core';
import { ClusterCommand } from '../cli/ClusterCommand';
import { rolloutName } from '../cli/objectNames';
import { revisionFlag, ROLLOUT_ARGS } from './arguments';

export function renderAction({ name, message }: RolloutActionResult): string[] {
  return [`${name}: ${message}.`];
}

/** A command that takes one action on a roll-out. */
export class ActionCommand extends ClusterCommand {
  static action: RolloutAction;

  static args = ROLLOUT_ARGS;

  static flags = {
    revision: revisionFlag('Refuse unless this is the latest revision.'),
  };

  static names = (result: RolloutActionResult) => [rolloutName(result)];

  async run(): Promise<RolloutActionResult> {
    const command = this.constructor as typeof ActionCommand;
    const { args, flags } = await this.parse(command);
    const { wave } = flags as { wave?: number };
    const { api, client, scope } = await this.connect(flags);
    const result = await api.actOnRollout(
      client,
      { ...scope, ...args },
      command.action,
      { seenRevision: flags.revision, seenWave: wave },
    );
    return this.print(result, flags.output ?? renderAction);
  }
}
