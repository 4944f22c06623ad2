import { isApiError } from '@mcad/kube';

/** Controllers write to their objects all the time, which makes conflicts routine. */
const MOST_TRIES = 5;

/** `attempt` reads, judges and writes, so each try acts on what is there now. */
export async function retryOnConflict<T>(
  attempt: () => Promise<T>,
): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await attempt();
    } catch (error) {
      if (!isApiError(error, 'Conflict') || tries === MOST_TRIES) throw error;
    }
  }
}
