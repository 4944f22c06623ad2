import {
  apiVersionOf,
  InvalidSubmission,
  parseApiVersion,
  readWrapper,
  typeOfWrapper,
  viewWrapper,
  type AppWrapper,
  type WrapperManifest,
  type WrapperView,
} from '@mcad/core';
import { Discovery } from '../discovery/Discovery';
import { sortWrapperRefusal } from '../queue/refusals';
import { isApiError, type ApiError } from '../transport/ApiError';
import type { KubeClient } from '../transport/KubeClient';
import { ActionRefused } from './ActionRefused';
import type { Submission } from './prepareSubmission';
import { rehearseItems } from './rehearseItems';

/** A wrapper that the server has taken. */
export interface StoredWrapper {
  stored: AppWrapper;
  wrapper: WrapperView;
  warning?: string;
}

async function explain(
  client: KubeClient,
  { apiVersion, kind, metadata }: WrapperManifest,
  error: ApiError,
): Promise<Error> {
  const name = metadata.name ?? metadata.generateName;
  if (error.kind === 'AlreadyExists') {
    return new ActionRefused(
      'NotApplicable',
      `a wrapper "${name}" already exists in namespace ${metadata.namespace}. Requeue it to run it again as it is, delete it, or give the new one another name`,
    );
  }
  if (error.kind === 'Invalid') return new InvalidSubmission(error.message);
  if (!isApiError(error, 'NotFound', 'Forbidden')) return error;
  if (await new Discovery(client).resolve(apiVersion, kind)) return error;
  await sortWrapperRefusal(client, error);
  return new InvalidSubmission(
    `the cluster does not serve AppWrapper in ${apiVersion}, which "${name}" names. It does in ${apiVersionOf(typeOfWrapper({}))}`,
  );
}

async function create(
  client: KubeClient,
  wrapper: WrapperManifest,
  dryRun: boolean,
): Promise<AppWrapper> {
  const { apiVersion, metadata } = wrapper;
  const type = { ...typeOfWrapper(wrapper), ...parseApiVersion(apiVersion) };
  const options = { dryRun, fieldValidation: 'Strict' } as const;
  try {
    return await client.create(type, metadata.namespace, wrapper, options);
  } catch (error) {
    if (!isApiError(error)) throw error;
    if (!dryRun && isApiError(error, 'Server', 'Timeout', 'Network')) {
      error.message += `. "${metadata.name ?? metadata.generateName}" may have been submitted all the same: look before you try again`;
    }
    throw await explain(client, wrapper, error);
  }
}

/**
 * Creates the wrappers in order, and gives the error for one that is refused. Each needs a
 * namespace. With `dryRun`, the server checks all and stores nothing.
 */
export async function* submitWrappers(
  client: KubeClient,
  { wrappers, wrapped }: Submission,
  { dryRun = false } = {},
): AsyncGenerator<StoredWrapper | Error, void> {
  for (const wrapper of wrappers) {
    try {
      if (wrapped) {
        // First the wrapper: what is wrong with it explains more than what is wrong with an item.
        await create(client, wrapper, true);
        await rehearseItems(client, wrapper);
      }
      const stored = await create(client, wrapper, dryRun);
      const { problem, name } = readWrapper(stored);
      yield {
        stored,
        wrapper: viewWrapper(stored),
        warning: problem && `"${name}" will fail: ${problem}.`,
      };
    } catch (error) {
      if (!(error instanceof Error)) throw error;
      if (isApiError(error) && error.passing) throw error;
      yield error;
    }
  }
}
