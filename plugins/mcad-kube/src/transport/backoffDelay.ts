import { isApiError } from './ApiError';

const LONGEST_RETRY_AFTER_MS = 600_000;

/**
 * Milliseconds to wait before trying again; `attempt` counts from 0. The wait is between
 * half and all of `baseMs * 2^attempt`, capped at `maxMs`. A `Retry-After` of up to ten
 * minutes is a lower bound, even above the cap.
 */
export function backoffDelay(
  attempt: number,
  error?: unknown,
  { baseMs = 100, maxMs = 30_000 }: { baseMs?: number; maxMs?: number } = {},
): number {
  const ceiling = Math.min(maxMs, baseMs * 2 ** Math.min(attempt, 50));
  const asked = isApiError(error) ? (error.retryAfterMs ?? 0) : 0;
  const least = Math.max(ceiling / 2, Math.min(asked, LONGEST_RETRY_AFTER_MS));
  return Math.round(least + (Math.random() * ceiling) / 2);
}
