import type { AdoptedItem, ItemAdoptions } from '@mcad/client';
import { Args, Flags } from '@oclif/core';
import { ClusterCommand } from '../cli/ClusterCommand';
import { example } from '../cli/example';
import { EXIT_CODES } from '../cli/exitCodes';
import { bareWrapperName } from '../cli/objectNames';

function renderAdoptions({ dryRun, items }: ItemAdoptions): string[] {
  if (items.length === 0)
    return [
      'Nothing to adopt: no inherited wrapper here has an object without an owner.',
    ];
  const words = ({ result, reason }: AdoptedItem) => {
    if (result === 'Adopted') return dryRun ? 'would be adopted' : 'adopted';
    return `${result.toLowerCase()}: ${reason}`;
  };
  return items.map(
    item =>
      `${item.namespace}/${item.wrapper}: ${item.kind} "${item.name}" ${words(item)}`,
  );
}

export class Adopt extends ClusterCommand {
  static summary =
    'Make the objects that MCAD v2 left behind belong to their wrappers.';

  static description =
    'They have no owner, so until then mcad neither preempts their wrapper nor deletes them with it. Nothing restarts. Anyone can write a label, so read a dry run first.';

  static examples = [
    example(
      'See what would be adopted, in all namespaces:',
      'adopt -A --dry-run',
    ),
    example("Adopt one wrapper's objects:", 'adopt train -n team-a'),
  ];

  static args = {
    name: Args.string({
      description:
        "The wrapper's name. Without it, each wrapper in the namespace.",
      ignoreStdin: true,
      parse: async text => bareWrapperName(text),
    }),
  };

  static flags = {
    'dry-run': Flags.boolean({
      summary: 'Show what would be adopted, but change nothing.',
    }),
    unlabelled: Flags.boolean({
      summary:
        "Also take objects that have an item's name but no wrapper's label.",
    }),
  };

  async run(): Promise<ItemAdoptions> {
    const { args, flags } = await this.parse(Adopt);
    const { api, client, scope } = await this.connect(flags);
    const adoptions = await api.adoptWrapperItems(
      client,
      { ...scope, ...args },
      { dryRun: flags['dry-run'], unlabelled: flags.unlabelled },
    );
    if (adoptions.items.some(({ result }) => result === 'Failed')) {
      process.exitCode = EXIT_CODES.adopt.itemFailed;
    }
    return this.print(adoptions, flags.output ?? renderAdoptions);
  }
}
