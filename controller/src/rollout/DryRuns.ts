import type { RolloutPodsDecision } from '@mcad/core';
import { isApiError, PODS, type KubeClient } from '@mcad/kube';
import type { RefusedWrites } from './RefusedWrites';

/** `harmless` does not count against the pod, and no dry run could get further. */
function weigh(error: unknown) {
  if (!isApiError(error) || error.ground === 'NotReady') return 'passing';
  // The pod that it replaces still counts against the quota, which the server checks last.
  if (error.ground === 'OverQuota' || error.ground === 'NoDryRun')
    return 'harmless';
  if (error.kind === 'AlreadyExists') return 'harmless';
  return [400, 403, 422].includes(error.status ?? 0) ? 'lasting' : 'passing';
}

/** The dry runs of one roll-out's pods, and which of them the API server accepted. */
export class DryRuns {
  readonly accepted = new Set<string>();
  private generation?: number;

  constructor(
    private readonly client: KubeClient,
    private readonly refusals: RefusedWrites,
  ) {}

  /** A new spec may bring back an old template, which is then tried again. */
  keepFor(generation: number | undefined): void {
    if (generation !== this.generation) this.accepted.clear();
    this.generation = generation;
  }

  /** Resolves to the errors that settle nothing. */
  async run(pods: RolloutPodsDecision['dryRunPods']): Promise<unknown[]> {
    const errors: unknown[] = [];
    const options = { dryRun: true, metadataOnly: true };
    const tryPod = async ({ subject, pod }: (typeof pods)[number]) => {
      try {
        await this.client.create(PODS, pod.metadata.namespace, pod, options);
      } catch (error) {
        const weight = weigh(error);
        if (weight === 'passing') errors.push(error);
        if (weight === 'lasting')
          this.refusals.note(subject, (error as Error).message);
        if (weight !== 'harmless') return;
      }
      this.refusals.delete(subject);
      this.accepted.add(subject);
    };
    await Promise.all(pods.map(tryPod));
    return errors;
  }
}
