import {
  planItemAdoption,
  readWrapper,
  toTimestamp,
  typeOfWrapper,
  type RecordedItem,
  type Wrapper,
} from '@mcad/core';
import { Discovery, isApiError, type KubeClient } from '@mcad/kube';
import { findWrapper } from '../queue/findWrapper';
import { readWrappers } from '../queue/listWrappers';

/** Annotation that mcad sets on a wrapper: when `kubectl mcad adopt` ran. It makes the controller look at the items again. */
const ADOPTED_ANNOTATION = 'mcad.dev/adopted-at';
/** Operators write to their objects all the time. */
const MOST_TRIES = 5;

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

type Outcome = Pick<AdoptedItem, 'result' | 'reason'> | undefined;

class Adopter {
  private readonly discovery: Discovery;

  constructor(
    private readonly client: KubeClient,
    private readonly options: AdoptItemsOptions,
  ) {
    this.discovery = new Discovery(client);
  }

  async adoptAll(wrapper: Wrapper): Promise<AdoptedItem[]> {
    const { namespace, object, record } = wrapper;
    const items: AdoptedItem[] = [];
    for (const item of record.items ?? []) {
      const outcome = await this.adopt(wrapper, item);
      const { kind, name } = item;
      if (outcome)
        items.push({
          namespace,
          wrapper: wrapper.name,
          kind,
          name,
          ...outcome,
        });
    }
    if (
      !this.options.dryRun &&
      items.some(({ result }) => result === 'Adopted')
    ) {
      const annotations = { [ADOPTED_ANNOTATION]: toTimestamp(Date.now()) };
      await this.client.patch(typeOfWrapper(object), object.metadata, {
        metadata: { annotations },
      });
    }
    return items;
  }

  private async adopt(wrapper: Wrapper, item: RecordedItem): Promise<Outcome> {
    for (let tries = 1; ; tries++) {
      try {
        return await this.tryOnce(wrapper, item);
      } catch (error) {
        if (!isApiError(error)) throw error;
        if (error.kind === 'Conflict' && tries < MOST_TRIES) continue;
        return { result: 'Failed', reason: error.message };
      }
    }
  }

  private async tryOnce(
    wrapper: Wrapper,
    item: RecordedItem,
  ): Promise<Outcome> {
    const ref = { namespace: wrapper.namespace, name: item.name };
    const type = await this.discovery.resolve(item.apiVersion, item.kind);
    const object = type?.namespaced && (await this.client.find(type, ref));
    if (!type || !object) return undefined;
    const plan = planItemAdoption(wrapper, object, this.options);
    if (plan.is === 'owned') return undefined;
    if (plan.is === 'skipped')
      return { result: 'Skipped', reason: plan.reason };
    if (!this.options.dryRun) await this.client.patch(type, ref, plan.patch);
    return { result: 'Adopted' };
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
  const adopter = new Adopter(client, options);
  const items: AdoptedItem[] = [];
  for (const wrapper of objects.map(readWrapper)) {
    const { record, foreign, object } = wrapper;
    // An owner that is on its way out would take the objects with it.
    if (!record.inherited || foreign || object.metadata.deletionTimestamp)
      continue;
    items.push(...(await adopter.adoptAll(wrapper)));
  }
  return { dryRun: options.dryRun ?? false, items };
}
