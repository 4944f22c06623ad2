import { PODS, type RolloutPodsDecision } from '@mcad/core';
import { isApiError, type KubeClient } from '@mcad/kube';
import { explainForbidden } from '../runtime/explainForbidden';
import type { RefusedWrites } from './RefusedWrites';

/** `harmless` does not count against the pod, and no dry run could get further. */
async function weigh(client: KubeClient, pod: object, error: unknown) {
  if (!isApiError(error)) return 'passing';
  if (error.kind === 'AlreadyExists') return 'harmless';
  if (error.kind !== 'Forbidden') {
    return error.status === 400 || error.status === 422 ? 'lasting' : 'passing';
  }
  const manifest = { apiVersion: 'v1', kind: PODS.kind, ...pod };
  const cause = await explainForbidden(client, PODS, manifest, error);
  // The pod that it replaces still counts against the quota.
  if (cause === 'OverQuota') return 'harmless';
  return cause === 'NotReady' ? 'passing' : 'lasting';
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
        const weight = await weigh(this.client, pod, error);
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
