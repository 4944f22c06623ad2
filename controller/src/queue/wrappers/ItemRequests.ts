import {
  apiVersionOf,
  hasPodEnded,
  isClaim,
  isWatchedItem,
  type ItemObject,
  type ResourceType,
  type Wrapper,
  type WrapperObservation,
  type WrapperStep,
} from '@mcad/core';
import {
  ignoring,
  isApiError,
  type ApiError,
  type KubeClient,
} from '@mcad/kube';
import { createItem } from './createItem';
import type { ItemSighting, ItemWatches } from './ItemWatches';
import type { LateCreates } from './LateCreates';
import type { ServedKinds } from '../caches/ServedKinds';

export type ItemStep = Extract<WrapperStep, { index: number }>;

type Phase = Wrapper['record']['phase'];

const POLL_MS = 30_000;
const POLL_NEAR_THE_END_MS = 2000;

export interface ItemServices {
  client: KubeClient;
  watches: ItemWatches;
  kinds: ServedKinds;
  lateCreates: LateCreates;
}

/** The requests of one turn at one wrapper, and what their answers have shown. */
export class ItemRequests {
  private readonly answers = new Map<number, ItemSighting>();
  /** An item lacks our label, so no watch will tell of it. */
  private mustPoll = false;
  private hasMetConflict = false;
  /** The turn ends with this error, once the lifecycle has had its say. */
  passingError?: ApiError;
  /** The answers were kept for a later turn. */
  wasKept = false;

  constructor(
    private readonly services: ItemServices,
    readonly types: (ResourceType | undefined)[],
  ) {}

  /** Keeps only the answers that still hold in the phase that this turn has just written. */
  afterWrite(from: Phase, to: Phase | undefined): void {
    if (from === to) return;
    // These may have waited through a rush, and the watches know better by now.
    if (this.wasKept) this.answers.clear();
    for (const [index, type] of this.types.entries()) {
      // Right after admission only a claim can be there already, and a full ResourceQuota would
      // refuse its create. A refusal to create says nothing about what there is to delete.
      if (to === 'Creating') {
        const mayBeKept =
          type && isClaim({ ...type, apiVersion: apiVersionOf(type) });
        this.answers.set(index, { is: mayBeKept ? 'unknown' : 'absent' });
      } else if (this.answers.get(index)?.is === 'refused') {
        this.answers.delete(index);
      }
    }
  }

  sightings(wrapper: Wrapper): ItemSighting[] {
    return (wrapper.record.items ?? []).map(
      ({ name }, index) =>
        this.answerOn(wrapper, index) ??
        this.withoutAsking(wrapper, index, name),
    );
  }

  /** When to look again at items that no watch covers. A job ends soon after its pods. */
  pollTime({ pods, now }: WrapperObservation): number | undefined {
    if (!this.mustPoll) return undefined;
    const isNearTheEnd = pods.length > 0 && pods.every(hasPodEnded);
    return now + (isNearTheEnd ? POLL_NEAR_THE_END_MS : POLL_MS);
  }

  async perform(wrapper: Wrapper, step: ItemStep): Promise<void> {
    const sighting = await this.request(wrapper, step).catch(error =>
      this.afterError(wrapper, step, error),
    );
    this.answers.set(step.index, sighting);
  }

  /** A job may have ended while its answer was kept. */
  private answerOn(wrapper: Wrapper, index: number): ItemSighting | undefined {
    const answer = this.answers.get(index);
    const [item, type] = [wrapper.items[index], this.types[index]];
    if (!this.wasKept || answer?.is !== 'present') return answer;
    if (!item || !type || !isWatchedItem(item)) return answer;
    const { name, uid } = answer.object.metadata;
    const watched = this.services.watches.lookAt(wrapper, type, name);
    const isSame =
      watched.is === 'present' && watched.object.metadata.uid === uid;
    return isSame ? watched : answer;
  }

  private withoutAsking(
    wrapper: Wrapper,
    index: number,
    name: string,
  ): ItemSighting {
    const { watches } = this.services;
    const { phase, admittedAt = '' } = wrapper.record;
    const [item, type] = [wrapper.items[index], this.types[index]];
    // A queued object is in the cache of its wrapper.
    if (wrapper.object.queued) return { is: 'unknown' };
    if (!item || !type || !isWatchedItem(item)) return { is: 'unknown' };
    if (phase === 'Running') return watches.lookAt(wrapper, type, name);
    // A job that ran and went while our status write was failing must not run again.
    const last = watches.lastState(wrapper, type, name)?.object;
    const isOfThisAttempt =
      last && last.metadata.creationTimestamp >= admittedAt.slice(0, 19);
    return phase === 'Creating' && isOfThisAttempt
      ? { is: 'present', object: last }
      : { is: 'unknown' };
  }

  private async request(
    wrapper: Wrapper,
    step: ItemStep,
  ): Promise<ItemSighting> {
    const { client } = this.services;
    const [item, type] = [wrapper.items[step.index], this.types[step.index]];
    if (!item || !type) {
      const message = 'the cluster no longer serves its kind';
      return 'manifest' in step
        ? { is: 'refused', message, passing: false }
        : { is: 'absent' };
    }
    const { namespace, record } = wrapper;
    const ref = { namespace, name: record.items?.[step.index]?.name ?? '' };
    if (step.do === 'delete') {
      const { uid, resourceVersion, force } = step;
      const gracePeriodSeconds = force ? 0 : undefined;
      return client
        .delete(type, ref, { uid, resourceVersion, gracePeriodSeconds })
        .then(
          () => ({ is: 'leaving' }),
          error => this.afterChange(error),
        );
    }
    if (step.do === 'setOwners') {
      const { resourceVersion, ownerReferences } = step;
      const metadata = { resourceVersion, ownerReferences };
      // A conflict means that another wrapper has just come or gone. The look-up tells.
      await client
        .patch(type, ref, { metadata }, { metadataOnly: true })
        .catch(ignoring('Conflict'));
      return { is: 'unknown' };
    }
    if (step.do !== 'lookUp') return this.create(item, type, step);
    const metadataOnly = !isWatchedItem(item);
    return this.found(
      item,
      type,
      await client.get<ItemObject>(type, ref, { metadataOnly }),
    );
  }

  /** That a job has changed since its look-up is routine. Only a second conflict in a turn is a failure. */
  private afterChange(error: unknown): ItemSighting {
    if (!isApiError(error, 'Conflict') || this.hasMetConflict) throw error;
    this.hasMetConflict = true;
    return { is: 'unknown' };
  }

  private async create(
    item: Wrapper['items'][number],
    type: ResourceType,
    step: Extract<ItemStep, { manifest: unknown }>,
  ): Promise<ItemSighting> {
    const dryRun = step.do === 'dryRun';
    const answer = await createItem(this.services.client, type, {
      manifest: step.manifest,
      written: step.refusesTypos ? item.manifest : undefined,
      dryRun,
      metadataOnly: dryRun || !isWatchedItem(item),
    });
    if ('typos' in answer) {
      const message = answer.typos;
      return { is: 'refused', message, passing: false, hasTypo: true };
    }
    return dryRun
      ? { is: 'absent', passedDryRun: true }
      : this.found(item, type, answer.object);
  }

  private found(
    item: Wrapper['items'][number],
    type: ResourceType,
    object: ItemObject,
  ): ItemSighting {
    if (isWatchedItem(item) && !this.services.watches.note(type, object)) {
      this.mustPoll = true;
    }
    return { is: 'present', object };
  }

  private absence(wrapper: Wrapper, index: number): ItemSighting {
    const type = this.types[index];
    const name = wrapper.record.items?.[index]?.name ?? '';
    const last = type && this.services.watches.lastState(wrapper, type, name);
    return { is: 'absent', deletionWatched: last?.watched };
  }

  private afterError(
    wrapper: Wrapper,
    step: ItemStep,
    error: unknown,
  ): ItemSighting {
    if (!isApiError(error)) throw error;
    if (error.kind === 'AlreadyExists') return { is: 'unknown' };
    // Any other refusal of a dry run may be for want of an earlier item.
    if (step.do === 'dryRun' && !error.passing && error.status !== 422) {
      return { is: 'absent', passedDryRun: true };
    }
    if (step.do !== 'create' && error.kind === 'NotFound') {
      return this.absence(wrapper, step.index);
    }
    if (step.do === 'create') this.services.lateCreates.note(wrapper, error);
    const item = wrapper.items[step.index];
    if (item && error.kind === 'NotFound') {
      this.services.kinds.forget(item.manifest);
    }
    // On a create, a conflict comes from a ResourceQuota that many are updating at once. After
    // one on a delete, the next turn looks up what has the name now, and whether it has ended.
    const passing = error.passing || error.kind === 'Conflict';
    if (passing || wrapper.record.phase === 'Running')
      this.passingError = error;
    return {
      is: 'refused',
      message: error.message,
      passing,
      forbidden: error.kind === 'Forbidden',
      ground: error.ground,
    };
  }
}
