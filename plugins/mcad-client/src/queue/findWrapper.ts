import {
  APP_WRAPPERS,
  LEGACY_APP_WRAPPERS,
  typeOfWrapper,
  type AppWrapper,
} from '@mcad/core';
import type { KubeClient, ObjectRef } from '@mcad/kube';
import { readWrappers } from './listWrappers';
import { inScope } from './notices';
import { QueueError } from './QueueError';
import { sortWrapperRefusal, unlessRefused } from './refusals';

const WITH_GROUP =
  /^(?:aw|appwrappers?)\.(?:v1beta[12]\.)?([a-z0-9.]+)\/(.*)$/is;

async function getUsual(client: KubeClient, ref: ObjectRef) {
  try {
    return await client.get<AppWrapper>(APP_WRAPPERS, ref);
  } catch (error) {
    if ((await sortWrapperRefusal(client, error)) === 'NotFound')
      return undefined;
    throw error;
  }
}

function ambiguity(name: string, found: AppWrapper[]): QueueError {
  const namespaces = new Set(found.map(({ metadata }) => metadata.namespace));
  if (namespaces.size > 1) {
    return new QueueError(
      'Ambiguous',
      `there is a wrapper "${name}" in each of these namespaces: ${[...namespaces].join(', ')}`,
    );
  }
  const names = found.map(each => `aw.${typeOfWrapper(each).group}/${name}`);
  return new QueueError(
    'InBothGroups',
    `two API groups have a wrapper "${name}". Name one as ${names.join(' or ')}`,
  );
}

/** Within a namespace it takes only the right to get, and not to list. */
async function readNamed(client: KubeClient, ref: ObjectRef) {
  if (!ref.namespace) {
    const name = ref.name.replace(/[\\,=]/g, '\\$&');
    return readWrappers(client, { fieldSelector: `metadata.name=${name}` });
  }
  const found = await Promise.all([
    getUsual(client, ref),
    unlessRefused(client.get<AppWrapper>(LEGACY_APP_WRAPPERS, ref)),
  ]);
  return found.flatMap(each => each ?? []);
}

/**
 * The stored wrapper of a name. Without a namespace, it is looked for in all. As in kubectl,
 * `appwrapper.GROUP/NAME` means only that API group.
 *
 * @throws QueueError when there is not exactly one, or mcad is not installed.
 */
export async function findWrapper(
  client: KubeClient,
  ref: ObjectRef,
): Promise<AppWrapper> {
  const [, group, name = ref.name] = WITH_GROUP.exec(ref.name) ?? [];
  const found = (await readNamed(client, { ...ref, name })).filter(
    each => !group || typeOfWrapper(each).group.startsWith(group.toLowerCase()),
  );
  const [only] = found;
  if (!only) {
    const place = ref.namespace ? inScope(ref.namespace) : 'in any namespace';
    throw new QueueError(
      'NotFound',
      `there is no wrapper "${ref.name}" ${place}`,
    );
  }
  if (found.length === 1) return only;
  throw ambiguity(name, found);
}
