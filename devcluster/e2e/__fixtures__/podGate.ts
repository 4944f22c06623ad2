// An admission webhook that holds back the creation of one pod, as a slow API server would.
import { PODS } from '@mcad/client';
import { eventually } from '../../src';
import { startWebhook } from './webhook';
import { barePod } from './wrappers';

/** Holds the first pod with these labels until `open`, and lets all later ones through. */
export async function startPodGate(client, labels) {
  const [holding, opened] = [Promise.withResolvers(), Promise.withResolvers()];
  let isInForce = false;
  const rule = { apiGroups: [''], apiVersions: ['v1'], resources: ['pods'] };
  const { close } = await startWebhook(
    client,
    { name: 'pod-gate', rule, labels },
    async ({ dryRun }) => {
      isInForce = true;
      if (dryRun) return;
      holding.resolve();
      await opened.promise;
    },
  );
  const metadata = { name: 'probe', namespace: 'default', labels };
  await eventually(async () => {
    await client.create(
      PODS,
      'default',
      { ...barePod('probe'), metadata },
      { dryRun: true },
    );
    expect(isInForce).toBe(true);
  });
  return {
    isHolding: holding.promise,
    open: opened.resolve,
    close,
  };
}
