import {
  typosIn,
  type ItemObject,
  type Manifest,
  type ResourceType,
} from '@mcad/core';
import { decodingWarnings, isApiError, type KubeClient } from '@mcad/kube';

interface Creation {
  manifest: Manifest;
  /** The manifest as its author wrote it, if its unknown fields are to be refused. */
  written?: Manifest;
  dryRun: boolean;
  metadataOnly: boolean;
}

/** The server finds the unknown fields, and core says which of them matter. */
export async function createItem(
  client: KubeClient,
  type: ResourceType,
  { manifest, written, ...options }: Creation,
): Promise<{ object: ItemObject } | { typos: string }> {
  try {
    const object = await client.create<ItemObject>(
      type,
      manifest.metadata?.namespace,
      manifest,
      { ...options, fieldValidation: written && 'Strict' },
    );
    return { object };
  } catch (error) {
    if (!written || !isApiError(error) || error.status !== 400) throw error;
    const typos = typosIn(
      await decodingWarnings(client, type, undefined, manifest),
      written,
    );
    return typos.length
      ? { typos: typos.join(', ') }
      : createItem(client, type, { manifest, ...options });
  }
}
