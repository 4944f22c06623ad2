import type { RolloutActionResult } from '@mcad/client';
import type { RolloutAction } from '@mcad/core';
import { ClusterCommand } from '../cli/ClusterCommand';
import type { ClusterFlags } from '../cli/flags';
import { rolloutName } from '../cli/objectNames';
import type { DataFormat } from '../terminal/serialize';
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
    const { args, flags } = await this.parse(ActionCommand);
    return this.act(args, flags);
  }

  protected async act(
    args: { name: string },
    flags: ClusterFlags & {
      output?: DataFormat;
      revision?: number;
      wave?: number;
    },
  ): Promise<RolloutActionResult> {
    const { action } = this.constructor as typeof ActionCommand;
    const { api, client, scope } = await this.connect(flags);
    const result = await api.steerRollout(
      client,
      { ...scope, ...args },
      action,
      { seenRevision: flags.revision, seenWave: flags.wave },
    );
    return this.print(result, flags.output ?? renderAction);
  }
}
