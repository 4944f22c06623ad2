import { REQUEUE_ANNOTATION, type AppWrapper } from '../api';

/** The value of `mcad.dev/requeue`. A long one is known by its start, which keeps the status small. */
export function requeueRequestOf({ metadata }: AppWrapper): string | undefined {
  return (
    metadata.annotations?.[REQUEUE_ANNOTATION]?.slice(0, 100).toWellFormed() ||
    undefined
  );
}

/** A roll-out only wants the nodes, where a person wants another run. */
export const isFromRollout = (request: string) =>
  / by roll-out\b/.test(request);
