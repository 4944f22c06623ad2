import { EXTENDED_DAEMON_SETS, NATIVE_DAEMON_SETS, PODS } from '@mcad/core';
import { ApiError, type KubeClient } from '@mcad/kube';
import { inScope } from '../queue/notices';
import type { RolloutName } from './readRollouts';

/** The admission policy asks for the creation and deletion of pods, which the controller then does. */
const RIGHTS = [
  { type: NATIVE_DAEMON_SETS, verbs: ['get', 'patch', 'delete'] },
  { type: EXTENDED_DAEMON_SETS, verbs: ['get', 'create', 'patch'] },
  { type: PODS, verbs: ['list', 'patch', 'create', 'delete'] },
];

/** Names every right that an adoption needs and the caller lacks, so that none stops it half way. */
export async function assertMayAdopt(
  client: KubeClient,
  { namespace, name }: RolloutName,
): Promise<void> {
  const needed = RIGHTS.flatMap(({ type, verbs }) =>
    verbs.map(verb => ({
      verb,
      group: type.group,
      resource: type.plural,
      namespace,
      name: type === PODS || verb === 'create' ? undefined : name,
    })),
  );
  const allowed = await Promise.all(needed.map(each => client.can(each)));
  const missing = needed
    .filter((_, index) => !allowed[index])
    .map(({ verb, resource }) => `${verb} ${resource}`);
  if (!missing.length) return;
  throw new ApiError(
    'Forbidden',
    `cannot adopt ${name}: ${inScope(namespace)} you may not ${missing.join(', ')}. Nothing was changed.`,
  );
}
