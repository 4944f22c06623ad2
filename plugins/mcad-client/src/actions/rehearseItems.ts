// A wrapper may wait for hours before its items are created. Their faults are best known at once.
import {
  InvalidSubmission,
  typeOfWrapper,
  type Manifest,
  type ResourceType,
  type WrapperManifest,
} from '@mcad/core';
import { isHub } from '../clusters/readMembers';
import { Discovery } from '../discovery/Discovery';
import { unlessForbidden } from '../queue/refusals';
import { isApiError } from '../transport/ApiError';
import type { KubeClient } from '../transport/KubeClient';
import type { ObjectRef } from '../transport/options';
import { ActionRefused } from './ActionRefused';

const METADATA = { metadataOnly: true };

/** An object that is on its way out is no obstacle: the controller waits for it. */
async function refuseIfTaken(
  client: KubeClient,
  type: ResourceType,
  ref: ObjectRef,
) {
  const taken = await unlessForbidden(client.find(type, ref, METADATA));
  if (!taken || taken.metadata.deletionTimestamp) return;
  const owner = taken.metadata.ownerReferences?.find(
    ({ kind }) => kind === 'AppWrapper',
  );
  if (owner) {
    const named = { ...ref, name: owner.name };
    const live = await client.find(typeOfWrapper(owner), named, METADATA);
    if (live?.metadata.uid !== owner.uid) return;
  }
  const whose = owner ? `, as part of the wrapper "${owner.name}"` : '';
  throw new ActionRefused(
    'NotApplicable',
    `a ${type.kind} "${ref.name}" already exists in namespace ${ref.namespace}${whose}. Delete it, or give the new one another name or a generateName in its manifest`,
  );
}

async function rehearse(
  client: KubeClient,
  type: ResourceType,
  namespace: string | undefined,
  item: Manifest,
) {
  const { name, generateName } = item.metadata ?? {};
  const options = { dryRun: true, fieldValidation: 'Strict' } as const;
  try {
    await client.create(type, namespace, item, { ...options, ...METADATA });
  } catch (error) {
    if (!isApiError(error)) throw error;
    if (error.kind === 'Invalid') {
      throw new InvalidSubmission(
        `the server would refuse ${item.kind} "${name ?? generateName}": ${error.message}`,
      );
    }
    if (error.kind === 'AlreadyExists' && name) {
      await refuseIfTaken(client, type, { namespace, name });
    }
    // Any other refusal, such as that of a full ResourceQuota, may have passed by its turn.
  }
}

/**
 * Has the server try each item of a v1beta1 wrapper, without storing it.
 *
 * @throws InvalidSubmission for an item that is invalid, and ActionRefused if its name is taken.
 */
export async function rehearseItems(
  client: KubeClient,
  { metadata, spec }: WrapperManifest,
): Promise<void> {
  const discovery = new Discovery(client);
  for (const { generictemplate: item } of spec.resources?.GenericItems ?? []) {
    if (!item) continue;
    const type = await discovery.resolve(item.apiVersion, item.kind);
    // A hub runs nothing itself, and passes over the members that lack a kind.
    if (!type && (await isHub(client))) continue;
    if (!type) {
      throw new InvalidSubmission(
        `the cluster does not serve ${item.kind} in ${item.apiVersion}. Is its operator installed?`,
      );
    }
    await rehearse(client, type, metadata.namespace, item);
  }
}
