import { REQUEUE_ANNOTATION, type AppWrapper } from '../api';

/** The value of `mcad.dev/requeue`. A long one is known by its start, which keeps the status small. */
export function requeueRequestOf({ metadata }: AppWrapper): string | undefined {
  return (
    metadata.annotations?.[REQUEUE_ANNOTATION]?.slice(0, 100).toWellFormed() ||
    undefined
  );
}

/** Undefined for a person's request. A roll-out only wants the nodes, where a person wants another run. */
export function rolloutBehind(request: string) {
  const found = / by roll-out\b(?: ([0-9a-f]+)$)?/.exec(request);
  return found ? { digest: found[1] } : undefined;
}
