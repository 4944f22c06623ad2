// Makes the ProvisioningRequests that wrappers ask for, and deletes those that none has a use for.
import {
  controllerOf,
  provisioningRequestOf,
  PROVISIONING_LABEL,
  PROVISIONING_REQUESTS,
  readWrapper,
  type AppWrapper,
  type ProvisioningRequest,
  type Wrapper,
  type WrapperObservation,
  type WrapperStep,
} from '@mcad/core';
import { isApiError, POD_TEMPLATES, type KubeClient } from '@mcad/kube';
import type { Caches } from '../../runtime/Caches';
import type { QueueCaches } from '../caches/queueCaches';

/** The watch of requests wakes the wrapper sooner. */
const AFTER_REQUEST_MS = 10_000;

const unless = (kind: 'AlreadyExists' | 'NotFound') => (error: unknown) => {
  if (!isApiError(error, kind)) throw error;
};

export const watchRequests = (caches: Caches) =>
  caches.add<ProvisioningRequest>(PROVISIONING_REQUESTS, {
    labelSelector: PROVISIONING_LABEL,
    optional: true,
    indexes: { wrapper: request => controllerOf(request)?.uid },
  });

export class Provisioner {
  /** By the version of a wrapper whose request could not be created. */
  private readonly refusals = new WeakMap<AppWrapper, string>();

  constructor(
    private readonly client: KubeClient,
    private readonly caches: Pick<QueueCaches, 'provisioningRequests'>,
  ) {}

  observe({ object }: Wrapper): WrapperObservation['provisioning'] {
    if (!this.caches.provisioningRequests?.served) return undefined;
    return name => ({
      request: this.requestsOf(object).find(
        each => each.metadata.name === name,
      ),
      refusal: this.refusals.get(object),
    });
  }

  /** Their names are fixed, so one whose answer was lost is not made twice. A refusal lets the turn go on. */
  async create(
    { object, namespace }: Wrapper,
    { templates, request }: Extract<WrapperStep, { do: 'provision' }>,
  ): Promise<{ wakeAt: number } | undefined> {
    try {
      for (const each of [...templates, request]) {
        const type = each === request ? PROVISIONING_REQUESTS : POD_TEMPLATES;
        await this.client
          .create(type, namespace, each)
          .catch(unless('AlreadyExists'));
      }
      return { wakeAt: Date.now() + AFTER_REQUEST_MS };
    } catch (error) {
      if (!isApiError(error) || error.passing) throw error;
      this.refusals.set(object, error.message);
      // `clear` finds templates only through their request.
      for (const { metadata } of templates)
        await this.deleteTemplate(object, metadata?.name ?? '');
      return undefined;
    }
  }

  /** Left alone, the autoscaler would go on adding nodes for work that has stopped waiting. */
  async clear(object: AppWrapper | undefined): Promise<void> {
    if (!object) return;
    for (const { metadata, spec } of this.requestsOf(object)) {
      const { namespace, name, uid } = metadata;
      if (name === provisioningRequestOf(readWrapper(object))) continue;
      for (const { podTemplateRef } of spec.podSets)
        await this.deleteTemplate(object, podTemplateRef.name);
      await this.client
        .delete(PROVISIONING_REQUESTS, { namespace, name }, { uid })
        .catch(unless('NotFound'));
    }
  }

  private async deleteTemplate({ metadata }: AppWrapper, name: string) {
    const { client } = this;
    const ref = { namespace: metadata.namespace, name };
    const found = await client
      .get(POD_TEMPLATES, ref, { metadataOnly: true })
      .catch(unless('NotFound'));
    if (found && controllerOf(found)?.uid === metadata.uid)
      await client
        .delete(POD_TEMPLATES, ref, { uid: found.metadata.uid })
        .catch(unless('NotFound'));
  }

  private requestsOf({ metadata }: AppWrapper): ProvisioningRequest[] {
    const owned =
      this.caches.provisioningRequests?.byIndex('wrapper', metadata.uid) ?? [];
    return owned.filter(each => each.metadata.namespace === metadata.namespace);
  }
}
