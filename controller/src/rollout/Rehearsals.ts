import { isApiError, type KubeClient } from '@mcad/kube';
import { PODS, type RolloutPodsDecision } from '@mcad/core';
import type { Refusals } from './Refusals';

/** These answers do not count against the pod, and no dry run could get further. */
const NO_OBJECTION = /exceeded quota|does not support dry run/;
/** The server also says Forbidden while it, or a namespace, starts or ends. */
const PASSING =
  /status unknown for quota|not yet ready to handle request|being terminated|serviceaccount "default" not found/;

function isLasting(error: unknown): error is Error {
  if (!isApiError(error) || PASSING.test(error.message)) return false;
  return [400, 403, 422].includes(error.status ?? 0);
}

/** The dry runs of one roll-out's pods, and which of them the API server accepted. */
export class Rehearsals {
  readonly accepted = new Set<string>();
  private generation?: number;

  constructor(
    private readonly client: KubeClient,
    private readonly refusals: Refusals,
  ) {}

  /** A new spec may bring back an old template, which is then tried again. */
  keepFor(generation: number | undefined): void {
    if (generation !== this.generation) this.accepted.clear();
    this.generation = generation;
  }

  /** Resolves to the errors that settle nothing. */
  async run(pods: RolloutPodsDecision['rehearsePods']): Promise<unknown[]> {
    const errors: unknown[] = [];
    const options = { dryRun: true, metadataOnly: true };
    const rehearse = async ({ subject, pod }: (typeof pods)[number]) => {
      try {
        await this.client.create(PODS, pod.metadata.namespace, pod, options);
      } catch (error) {
        const isHarmless =
          isApiError(error) &&
          (error.kind === 'AlreadyExists' || NO_OBJECTION.test(error.message));
        if (!isHarmless) {
          if (isLasting(error)) this.refusals.note(subject, error.message);
          else errors.push(error);
          return;
        }
      }
      this.refusals.clear(subject);
      this.accepted.add(subject);
    };
    await Promise.all(pods.map(rehearse));
    return errors;
  }
}
