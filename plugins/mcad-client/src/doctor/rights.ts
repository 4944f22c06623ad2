import {
  APP_WRAPPERS,
  EXTENDED_DAEMON_SETS,
  KEPT_LOGS,
  type ResourceType,
} from '@mcad/core';
import {
  EVENTS,
  JOBS,
  PODS,
  type KubeClient,
  type ResourceAttributes,
} from '@mcad/kube';
import { inScope } from '../queue/notices';
import { ok, type Check } from './Check';

interface Need {
  name: string;
  /** What it allows, after "You may". */
  purpose: string;
  rights: ResourceAttributes[];
  role: string;
  /** Without it, no command is of use. */
  essential?: boolean;
}

const rightsTo = (verbs: string, type: ResourceType, subresource?: string) =>
  verbs.split(' ').map(verb => ({
    verb,
    group: type.group,
    resource: type.plural,
    subresource,
  }));

export const QUEUE_NEEDS: Need[] = [
  {
    name: 'Right to see',
    purpose: 'see wrappers',
    rights: rightsTo('get list watch', APP_WRAPPERS),
    role: 'mcad-viewer',
    essential: true,
  },
  {
    name: 'Right to submit',
    purpose: 'submit, steer and delete wrappers',
    rights: rightsTo('create patch delete', APP_WRAPPERS),
    role: 'mcad-submitter',
  },
  {
    name: 'Right to run Jobs',
    purpose: 'put Jobs in a wrapper',
    rights: rightsTo('create', JOBS),
    role: 'edit',
  },
  {
    name: 'Right to logs',
    purpose: 'see pods, logs and Events',
    rights: [
      ...rightsTo('list watch', PODS),
      ...rightsTo('get', PODS, 'log'),
      ...rightsTo('list', KEPT_LOGS),
      ...rightsTo('list', EVENTS),
    ],
    role: 'view',
  },
];

export const ROLLOUT_NEED: Need = {
  name: 'Right to roll-outs',
  purpose: 'see roll-outs',
  rights: rightsTo('get list watch', EXTENDED_DAEMON_SETS),
  role: 'mcad-rollout-viewer',
};

const spell = ({ verb, resource, subresource }: ResourceAttributes) =>
  `${verb} ${resource}${subresource ? `/${subresource}` : ''}`;

/** Whether the caller has these rights, and if not, the command that grants them. */
export async function checkNeed(
  client: KubeClient,
  { name, purpose, rights, role, essential }: Need,
  { namespace, user }: { namespace?: string; user: string },
): Promise<Check> {
  const allowed = await Promise.all(
    rights.map(right => client.can({ ...right, namespace })),
  );
  const lacking = rights.filter((_, index) => !allowed[index]).map(spell);
  const place = inScope(namespace);
  if (!lacking.length) return { name, ...ok(`You may ${purpose} ${place}.`) };
  const grant = namespace
    ? `-n ${namespace} create rolebinding`
    : 'create clusterrolebinding';
  const binding = `${role}-${user.replace(/[^a-z0-9]+/gi, '-').toLowerCase()}`;
  return {
    name,
    status: essential ? 'failed' : 'warning',
    message: `To ${purpose} ${place}, you lack: ${lacking.join(', ')}.`,
    fix: `Name a namespace of yours with -n, or ask an admin for: kubectl ${grant} ${binding} --clusterrole=${role} --user=${user}`,
  };
}
