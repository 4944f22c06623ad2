import {
  APP_WRAPPERS,
  LEGACY_APP_WRAPPERS,
  viewWrappers,
  type AppWrapper,
  type WrapperView,
} from '@mcad/core';
import type { KubeClient, Selection } from '@mcad/kube';
import { readSummary, summaryIn } from './controllerState';
import { sortWrapperRefusal, unlessRefused } from './refusals';

/** The stored objects of both groups. */
export async function readWrappers(
  client: KubeClient,
  selection: Selection,
): Promise<AppWrapper[]> {
  try {
    const [usual, legacy] = await Promise.all([
      client.list<AppWrapper>(APP_WRAPPERS, selection),
      unlessRefused(client.list<AppWrapper>(LEGACY_APP_WRAPPERS, selection)),
    ]);
    return [...usual.items, ...(legacy?.items ?? [])];
  } catch (error) {
    await sortWrapperRefusal(client, error);
    throw error;
  }
}

/**
 * Wrappers in the queue's order, with their positions where those are known.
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
