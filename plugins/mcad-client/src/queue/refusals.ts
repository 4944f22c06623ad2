import { APP_WRAPPERS, apiVersionOf, type ResourceType } from '@mcad/core';
import { Discovery, ignoring, isApiError, type KubeClient } from '@mcad/kube';
import { QueueError } from './QueueError';

/** Why a read gave nothing. */
export type Unreadable = 'Forbidden' | 'NotFound' | 'NotInstalled';

/**
 * Sorts a failed read, and throws any other failure. Rights are checked before
 * existence, so only discovery tells a missing CRD from a missing right.
 */
export async function sortRefusal(
  client: KubeClient,
  type: ResourceType,
  error: unknown,
): Promise<Unreadable> {
  if (!isApiError(error, 'Forbidden', 'NotFound')) throw error;
  const discovery = new Discovery(client);
  const served = await discovery.resolve(apiVersionOf(type), type.kind);
  if (!served) return 'NotInstalled';
  return error.kind === 'Forbidden' ? 'Forbidden' : 'NotFound';
}

/** As `sortRefusal` for wrappers, without whose CRD there is nothing to show. */
export async function sortWrapperRefusal(
  client: KubeClient,
  error: unknown,
): Promise<Exclude<Unreadable, 'NotInstalled'>> {
  const refusal = await sortRefusal(client, APP_WRAPPERS, error);
  if (refusal !== 'NotInstalled') return refusal;
  throw new QueueError(
    refusal,
    `mcad is not installed at ${client.connection.server}: the cluster does not serve AppWrappers (${apiVersionOf(APP_WRAPPERS)}). An admin can apply its install.yaml or its Helm chart.`,
  );
}

/** The result of a read, or undefined if the caller lacks the right to it. */
export const unlessForbidden = <T>(read: Promise<T>) =>
  read.catch(ignoring('Forbidden'));

/** As `unlessForbidden`, for a kind that the cluster may not serve. */
export const unlessRefused = <T>(read: Promise<T>) =>
  read.catch(ignoring('Forbidden', 'NotFound'));
