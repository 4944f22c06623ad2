import { Flags, type Interfaces } from '@oclif/core';
import { DATA_FORMATS } from '../terminal/serialize';

const helpGroup = 'GLOBAL';

/** What every command that talks to a cluster takes. */
export const CLUSTER_FLAGS = {
  namespace: Flags.string({
    char: 'n',
    helpGroup,
    helpValue: 'NAME',
    summary: "The namespace, if not the context's.",
  }),
  'all-namespaces': Flags.boolean({
    char: 'A',
    helpGroup,
    summary: 'Look in all namespaces. It overrides -n.',
  }),
  context: Flags.string({
    helpGroup,
    helpValue: 'NAME',
    summary: 'The kubeconfig context to use.',
  }),
  kubeconfig: Flags.string({
    helpGroup,
    helpValue: 'FILE',
    summary: 'In place of KUBECONFIG and ~/.kube/config.',
  }),
  output: Flags.option({
    char: 'o',
    helpGroup,
    helpValue: DATA_FORMATS.join('|'),
    options: DATA_FORMATS,
    summary: 'Print data for programs.',
  })(),
};

export const SELECTOR_FLAG = Flags.string({
  char: 'l',
  helpValue: 'SELECTOR',
  summary: 'Only those whose labels match, as in kubectl.',
});

export type ClusterFlags = Interfaces.InferredFlags<typeof CLUSTER_FLAGS>;
