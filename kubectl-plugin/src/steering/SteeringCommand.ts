import type { WrapperChoice, WrapperOutcome } from '@mcad/client';
import type { WrapperAction, WrapperActionName } from '@mcad/core';
import { Flags, type Interfaces } from '@oclif/core';
import { EXIT_CODES } from '../cli/exitCodes';
import type { ClusterFlags } from '../cli/flags';
import { wrapperName } from '../cli/objectNames';
import { printable } from '../terminal/printable';
import { CHOICE_FLAGS, readChoice } from './choice';
import { ChoiceCommand } from './ChoiceCommand';

export interface Steered {
  action: WrapperActionName;
  dryRun: boolean;
  items: WrapperOutcome[];
}

export const STEERING_FLAGS = {
  ...CHOICE_FLAGS,
  'dry-run': Flags.boolean({
    summary: 'Show what would be done and lost, but change nothing.',
  }),
};

type SteeringFlags = Interfaces.InferredFlags<typeof STEERING_FLAGS> &
  ClusterFlags & { 'ignore-not-found'?: boolean };

const DONE = {
  hold: 'held',
  release: 'released',
  requeue: 'requeued',
  delete: 'deleted',
};

const wordsFor = (request: WrapperAction) =>
  request.action === 'priority'
    ? `set to priority ${request.priority}`
    : DONE[request.action];

/** A command that takes one action on some wrappers. */
export class SteeringCommand extends ChoiceCommand {
  static action: Exclude<WrapperActionName, 'priority'>;

  static flags = STEERING_FLAGS;

  static names = ({ items }: Steered) =>
    items
      .filter(({ outcome }) => ['changed', 'unchanged'].includes(outcome))
      .map(wrapperName);

  async run(): Promise<Steered> {
    const own = this.constructor as typeof SteeringCommand;
    const { argv, flags } = await this.parse(own);
    return this.steer({ action: own.action }, readChoice(argv, flags), flags);
  }

  protected async steer(
    request: WrapperAction,
    choice: WrapperChoice,
    flags: SteeringFlags,
  ): Promise<Steered> {
    const { 'dry-run': dryRun = false, output } = flags;
    const access = await this.connect(flags);
    const { api, client, scope } = access;
    const found = await this.select(access, choice, {
      mayBeGone: flags['ignore-not-found'],
    });
    const items = [];
    const outcomes = api.actOnWrappers(client, found, request, { dryRun });
    for await (const item of outcomes) {
      items.push(item);
      const { outcome, message, warning } = item;
      const name = scope.namespace
        ? item.name
        : `${item.namespace}/${item.name}`;
      // A selector is likely to match some to which the action does not apply.
      if (
        outcome === 'failed' ||
        (outcome === 'refused' && choice.names?.length)
      ) {
        this.note(`error: ${name}: ${message}`);
        process.exitCode = EXIT_CODES.steering.refused;
      } else if (!output) {
        const did =
          outcome === 'changed'
            ? wordsFor(request) + (dryRun ? ' (dry run)' : '')
            : 'unchanged';
        const why = outcome === 'changed' ? warning : message;
        this.log(printable([`${name} ${did}`, why].filter(Boolean).join(': ')));
      }
    }
    const result = { action: request.action, dryRun, items };
    return output ? this.print(result, output) : result;
  }
}
