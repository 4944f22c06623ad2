// Names as `-o name` prints them, and as commands take them back.
import { Args } from '@oclif/core';
import { UsageError } from './UsageError';

const WRAPPER_PREFIX = /^(aw|appwrappers?)(\.[a-z0-9.]+)?\//i;
const ROLLOUT_PREFIX = /^(eds|extendeddaemonsets?)(\.[a-z0-9.]+)?\//i;
const MEMBER_PREFIX = /^memberclusters?(\.[a-z0-9.]+)?\//i;

type HasName = { name: string };

export const wrapperName = ({ name, group }: HasName & { group?: string }) =>
  `appwrapper.${group ?? 'workload.codeflare.dev'}/${name}`;

export const rolloutName = ({ name }: HasName) =>
  `extendeddaemonset.datadoghq.com/${name}`;

export const memberName = ({ name }: HasName) =>
  `membercluster.mcad.dev/${name}`;

function bareName(text: string, prefix: RegExp, kind: string): string {
  const name = text.replace(prefix, '');
  if (name && !name.includes('/')) return name;
  throw new UsageError(
    `"${text}" is not the name of ${kind}. A namespace is given with -n`,
  );
}

/** `train`, also from `aw/train`. A prefix with an API group stays, for `findWrapper` to read. */
export function bareWrapperName(text: string): string {
  const name = bareName(text, WRAPPER_PREFIX, 'a wrapper');
  return WRAPPER_PREFIX.exec(text)?.[2] ? text : name;
}

/** `agent`, also from `eds/agent`. */
export const bareRolloutName = (text: string) =>
  bareName(text, ROLLOUT_PREFIX, 'an ExtendedDaemonSet');

/** `east`, also from `membercluster/east`. */
export function bareMemberName(text: string): string {
  const name = text.replace(MEMBER_PREFIX, '');
  if (name && !name.includes('/')) return name;
  throw new UsageError(`"${text}" is not the name of a member`);
}

/** The argument of a command that is about one wrapper. */
export const WRAPPER_ARGS = {
  name: Args.string({
    description: "The wrapper's name.",
    required: true,
    ignoreStdin: true,
    parse: async text => bareWrapperName(text),
  }),
};
