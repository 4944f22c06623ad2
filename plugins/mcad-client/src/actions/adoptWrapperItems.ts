import {
  planItemAdoption,
  readWrapper,
  toTimestamp,
  typeOfWrapper,
  type Wrapper,
} from '@mcad/core';
import { Discovery, isApiError, type KubeClient } from '@mcad/kube';
import { findWrapper } from '../queue/findWrapper';
import { readWrappers } from '../queue/listWrappers';
import { retryOnConflict } from './retryOnConflict';

/** Annotation that mcad sets on a wrapper: when `kubectl mcad adopt` ran. It makes the controller look at the items again. */
const ADOPTED_ANNOTATION = 'mcad.dev/adopted-at';

/** What became of one object. */
export interface AdoptedItem {
  namespace: string;
  wrapper: string;
  kind: string;
  name: string;
  result: 'Adopted' | 'Skipped' | 'Failed';
  reason?: string;
}

/** The answer of `adoptWrapperItems`. Objects that already were their wrapper's are left out. */
export interface ItemAdoptions {
  dryRun: boolean;
  items: AdoptedItem[];
}

/** Options of `adoptWrapperItems`. */
export interface AdoptItemsOptions {
  dryRun?: boolean;
  /** Also take objects that have an item's name and no wrapper's label. */
  unlabelled?: boolean;
}

async function adoptItem(
  { client, discovery }: { client: KubeClient; discovery: Discovery },
  wrapper: Wrapper,
  item: NonNullable<Wrapper['record']['items']>[number],
  options: AdoptItemsOptions,
): Promise<Pick<AdoptedItem, 'result' | 'reason'> | undefined> {
  const ref = { namespace: wrapper.namespace, name: item.name };
  try {
    return await retryOnConflict(async () => {
      const type = await discovery.resolve(item.apiVersion, item.kind);
      const object = type?.namespaced && (await client.find(type, ref));
      if (!type || !object) return undefined;
      const plan = planItemAdoption(wrapper, object, options);
      if (plan.is === 'owned') return undefined;
      if (plan.is === 'skipped')
        return { result: 'Skipped', reason: plan.reason };
      if (!options.dryRun) await client.patch(type, ref, plan.patch);
      return { result: 'Adopted' };
    });
  } catch (error) {
    if (!isApiError(error)) throw error;
    return { result: 'Failed', reason: error.message };
  }
}

/**
 * Gives the objects that another controller tied to a wrapper only by a label that wrapper as
 * their owner, with the caller's own rights. Without a name, it does so for each wrapper in scope.
 */
export async function adoptWrapperItems(
  client: KubeClient,
  { namespace, name }: { namespace?: string; name?: string },
  options: AdoptItemsOptions = {},
): Promise<ItemAdoptions> {
  const objects = name
    ? [await findWrapper(client, { namespace, name })]
    : await readWrappers(client, { namespace });
  const cluster = { client, discovery: new Discovery(client) };
  const items: AdoptedItem[] = [];
  for (const wrapper of objects.map(readWrapper)) {
    const { record, foreign, object } = wrapper;
    // An owner that is on its way out would take the objects with it.
    if (!record.inherited || foreign || object.metadata.deletionTimestamp)
      continue;
    const owner = { namespace: wrapper.namespace, wrapper: wrapper.name };
    let hasAdopted = false;
    for (const item of record.items ?? []) {
      const outcome = await adoptItem(cluster, wrapper, item, options);
      const { kind } = item;
      if (outcome) items.push({ ...owner, kind, name: item.name, ...outcome });
      hasAdopted ||= outcome?.result === 'Adopted';
    }
    if (!hasAdopted || options.dryRun) continue;
    const annotations = { [ADOPTED_ANNOTATION]: toTimestamp(Date.now()) };
    const patch = { metadata: { annotations } };
    await client.patch(typeOfWrapper(object), object.metadata, patch);
  }
  return { dryRun: options.dryRun ?? false, items };
}
