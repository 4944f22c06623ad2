import {
  APP_WRAPPERS,
  viewWrappers,
  type AppWrapper,
  type WrapperView,
} from '@mcad/core';
import type { KubeClient } from '../transport/KubeClient';
import type { Selection } from '../transport/options';
import { readSummary, summaryIn } from './controllerState';
import { sortWrapperRefusal } from './refusals';

/** The stored objects. */
export async function readWrappers(
  client: KubeClient,
  selection: Selection,
): Promise<AppWrapper[]> {
  try {
    return (await client.list<AppWrapper>(APP_WRAPPERS, selection)).items;
  } catch (error) {
    await sortWrapperRefusal(client, error);
    throw error;
  }
}

/**
 * Wrappers in the queue's order, with their places in line where those are known.
 *
 * @throws QueueError when mcad is not installed.
 */
export async function listWrappers(
  client: KubeClient,
  selection: Selection = {},
): Promise<WrapperView[]> {
  const [wrappers, summary] = await Promise.all([
    readWrappers(client, selection),
    readSummary(client),
  ]);
  return viewWrappers(wrappers, summaryIn(summary));
}
