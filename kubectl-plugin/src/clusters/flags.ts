// What the commands about members have in common on the command line.
import { LABEL_KEY, LABEL_VALUE } from '@mcad/core';
import { Args, Flags } from '@oclif/core';
import { bareMemberName } from '../cli/objectNames';
import { UsageError } from '../cli/UsageError';

const DNS_LABEL = /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/;
const DNS_FORM =
  'at most 63 lower-case letters, digits and "-", with a letter or digit at each end';

/** With `strict = false`, oclif gives all the names in `argv`. */
export const memberArgs = (description: string) => ({
  name: Args.string({
    description,
    required: true,
    ignoreStdin: true,
    parse: async text => bareMemberName(text),
  }),
});

/** How the caller's own credentials for a member are found. */
export const MEMBER_ACCESS_FLAGS = {
  'member-context': Flags.string({
    helpValue: 'NAME',
    summary:
      "Your context for the member, if it does not have the member's name.",
  }),
  'member-kubeconfig': Flags.string({
    helpValue: 'FILE',
    summary: "The file with that context, if not the hub's.",
  }),
};

export const SECRET_NAMESPACE_FLAG = Flags.string({
  helpValue: 'NAME',
  summary:
    "Where the hub keeps its members' Secrets, if not beside its controller's Lease.",
});

export const DRY_RUN_FLAG = Flags.boolean({
  summary: 'Show what would be done, but change nothing.',
});

/** A context may have any name, and a member only one that fits in a label. */
export function checkMemberName(name: string): string {
  if (DNS_LABEL.test(name)) return name;
  throw new UsageError(
    `"${name}" cannot be a member's name. Use ${DNS_FORM}, and name its context with --member-context`,
  );
}

/** From `--namespaces a,b --namespaces c`. An unset shell variable must not come to mean all. */
export function readNamespaces(lists?: string[]): string[] | undefined {
  const names = lists?.flatMap(list => list.split(',')).map(n => n.trim());
  const bad = names?.find(name => !DNS_LABEL.test(name));
  if (bad === undefined) return names && [...new Set(names)].sort();
  throw new UsageError(`--namespaces: "${bad}" is not the name of a namespace`);
}

/** From `--label a=b,c=d`. */
export function readLabels(
  lists?: string[],
): Record<string, string> | undefined {
  const pairs = lists
    ?.flatMap(list => list.split(','))
    .map(pair => {
      const [, key = '', value = ''] = /^([^=]*)=(.*)$/s.exec(pair) ?? [];
      if (LABEL_KEY.test(key) && LABEL_VALUE.test(value)) return [key, value];
      throw new UsageError(
        `--label: "${pair}" is not a label, as region=east is`,
      );
    });
  return pairs && Object.fromEntries(pairs);
}

/** The message leaves the text out, since a URL may hold a password. */
export function readServer(text?: string): string | undefined {
  if (text === undefined) return undefined;
  const url = URL.parse(text);
  if (url?.protocol === 'https:' && !url.username && !url.password)
    return url.origin + url.pathname.replace(/\/+$/, '');
  throw new UsageError(
    '--member-server is an https URL, with no user name or password',
  );
}
