import { APP_WRAPPERS, type AppWrapper } from '@mcad/core';
import type { KubeClient } from '../transport/KubeClient';
import type { ObjectRef } from '../transport/options';
import { readWrappers } from './listWrappers';
import { inScope } from './notices';
import { QueueError } from './QueueError';
import { sortWrapperRefusal } from './refusals';

/** Within a namespace it takes only the right to get, and not to list. */
async function readNamed(client: KubeClient, ref: ObjectRef) {
  if (!ref.namespace) {
    const name = ref.name.replace(/[\\,=]/g, '\\$&');
    return readWrappers(client, { fieldSelector: `metadata.name=${name}` });
  }
  try {
    return [await client.get<AppWrapper>(APP_WRAPPERS, ref)];
  } catch (error) {
    if ((await sortWrapperRefusal(client, error)) === 'NotFound') return [];
    throw error;
  }
}

/**
 * The stored wrapper of a name. Without a namespace, it is looked for in all.
 *
 * @throws QueueError when there is not exactly one, or mcad is not installed.
 */
export async function findWrapper(
  client: KubeClient,
  ref: ObjectRef,
): Promise<AppWrapper> {
  const found = await readNamed(client, ref);
  const [only] = found;
  if (!only) {
    const place = ref.namespace ? inScope(ref.namespace) : 'in any namespace';
    throw new QueueError(
      'NotFound',
      `there is no wrapper "${ref.name}" ${place}`,
    );
  }
  if (found.length === 1) return only;
  const namespaces = found.map(({ metadata }) => metadata.namespace).join(', ');
  throw new QueueError(
    'Ambiguous',
    `there is a wrapper "${ref.name}" in each of these namespaces: ${namespaces}`,
  );
}
