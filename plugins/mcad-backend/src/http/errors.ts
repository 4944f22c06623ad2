import {
  ConflictError,
  InputError,
  NotAllowedError,
  NotFoundError,
  ServiceUnavailableError,
} from '@backstage/errors';
import { ActionRefused, isApiError, QueueError } from '@mcad/client';
import type { ErrorBody } from '@mcad/common';
import type { z } from 'zod';

/** A 400 that names its field. Backstage sends an error's own properties along. */
export function badInput(field: string, problem: string): InputError {
  return Object.assign(new InputError(`${field}: ${problem}`), { field });
}

/** Checks a request's parameters or body. */
export function parseInput<T>(schema: z.ZodType<T>, input: unknown): T {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  if (issue?.code === 'unrecognized_keys')
    throw badInput(issue.keys[0] ?? '', 'there is no such field');
  throw badInput(
    issue?.path.join('.') || 'body',
    issue?.message ?? 'it is invalid',
  );
}

function conflict(kind: ErrorBody['error']['kind'], message: string) {
  return Object.assign(new ConflictError(message), { kind });
}

/**
 * What the caller is told of a failed call to a cluster. Its status is never passed on as it
 * is: a 401 from the cluster is about the portal, and would sign the user out.
 */
export function httpErrorOf(error: Error): Error {
  if (error instanceof ActionRefused)
    return conflict(error.kind, error.message);
  if (error instanceof QueueError || isApiError(error, 'NotFound'))
    return new NotFoundError(error.message);
  if (!isApiError(error)) return error;
  if (error.kind === 'Conflict') return conflict('Changed', error.message);
  if (error.kind === 'Invalid') return conflict('NotApplicable', error.message);
  if (error.kind === 'Forbidden') {
    const lacksRight = error.denial === undefined;
    return new NotAllowedError(
      lacksRight
        ? `The cluster refuses this to the portal's own account, which needs the ClusterRole mcad-portal: ${error.message}`
        : `The cluster refuses this: ${error.message}`,
    );
  }
  return new ServiceUnavailableError(
    `The cluster did not complete the request (${error.message}). Look at the page again before you repeat it.`,
  );
}
