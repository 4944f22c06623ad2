import { isApiError } from '@mcad/kube';
import type { Logger } from 'pino';
import { NotLeading } from './Leadership';

/** A `WorkQueue`'s `onError`. What should pass is a warning; only a bug gets a stack trace. */
export function logFailure(log: Logger, subject: string) {
  return (key: string, error: unknown, retryInMs: number): void => {
    if (error instanceof NotLeading) return;
    const fields = { [subject]: key, retryInMs };
    if (!isApiError(error)) {
      log.error({ ...fields, err: error }, 'failed; will retry');
      return;
    }
    const level = error.passing ? 'warn' : 'error';
    log[level]({ ...fields, error: error.message }, 'failed; will retry');
  };
}
