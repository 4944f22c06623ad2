import type { ApiResource } from '../objects';
import { isApiError } from './ApiError';
import type { KubeClient } from './KubeClient';

/**
 * The server's warnings about an object, from a dry run. Strict validation refuses unknown fields
 * in one sentence, whereas here each has a warning to itself, even if the object is then refused.
 */
export async function decodingWarnings(
  client: KubeClient,
  type: ApiResource,
  namespace: string | undefined,
  object: object,
): Promise<string[]> {
  const warnings: string[] = [];
  try {
    await client.create(type, namespace, object, {
      dryRun: true,
      metadataOnly: true,
      fieldValidation: 'Warn',
      onWarning: text => warnings.push(text),
    });
  } catch (error) {
    if (!isApiError(error) || (error.passing && !warnings.length)) throw error;
  }
  return warnings;
}
