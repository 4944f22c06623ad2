import type { AppWrapper } from '@mcad/core';
import type { KubeClient } from '@mcad/kube';
import { findWrapper } from './findWrapper';
import { readWrappers } from './listWrappers';
import { QueueError } from './QueueError';

/** Wrappers by name, or else by label. With neither it means all. */
export interface WrapperChoice {
  /** Without one, they are looked for in all. */
  namespace?: string;
  names?: string[];
  labelSelector?: string;
}

/** The stored wrappers that are meant, and an error for each name that does not mean exactly one. */
export async function selectWrappers(
  client: KubeClient,
  { namespace, names = [], labelSelector }: WrapperChoice,
): Promise<{ found: AppWrapper[]; missing: QueueError[] }> {
  const found = names.length
    ? []
    : await readWrappers(client, { namespace, labelSelector });
  const missing: QueueError[] = [];
  for (const name of new Set(names)) {
    try {
      found.push(await findWrapper(client, { namespace, name }));
    } catch (error) {
      const isOfName =
        error instanceof QueueError && error.reason !== 'NotInstalled';
      if (!isOfName) throw error;
      missing.push(error);
    }
  }
  return { found, missing };
}
