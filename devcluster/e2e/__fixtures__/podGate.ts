// An admission webhook that holds back the creation of one pod, as a slow API server would.
import { once } from 'node:events';
import { createServer } from 'node:https';
import { json } from 'node:stream/consumers';
import { clusterType, PODS } from '@mcad/core';
import { eventually } from '../../src';
import { CertificateAuthority } from '../../src/controlPlane/CertificateAuthority';
import { LOOPBACK } from '../../src/processes/ports';
import { barePod } from './wrappers';

const WEBHOOKS = clusterType(
  'admissionregistration.k8s.io/v1',
  'ValidatingWebhookConfiguration',
  'validatingwebhookconfigurations',
);

function webhookFor(labels, clientConfig) {
  const rule = { apiGroups: [''], apiVersions: ['v1'], resources: ['pods'] };
  return {
    metadata: { name: 'pod-gate' },
    webhooks: [
      {
        name: 'pod-gate.example.com',
        clientConfig,
        rules: [{ ...rule, operations: ['CREATE'] }],
        objectSelector: { matchLabels: labels },
        admissionReviewVersions: ['v1'],
        sideEffects: 'None',
        failurePolicy: 'Ignore',
        timeoutSeconds: 30,
      },
    ],
  };
}

/** Holds the first pod with these labels until `open`, and lets all later ones through. */
export async function startPodGate(client, labels) {
  const [holding, opened] = [Promise.withResolvers(), Promise.withResolvers()];
  let isInForce = false;
  const authority = await CertificateAuthority.create();
  const { certificate: cert, key } = await authority.issueServer('pod-gate');
  const server = createServer({ cert, key }, async (incoming, answer) => {
    const { request, ...review } = await json(incoming);
    isInForce = true;
    if (!request.dryRun) {
      holding.resolve();
      await opened.promise;
    }
    const response = { uid: request.uid, allowed: true };
    answer.setHeader('content-type', 'application/json');
    answer.end(JSON.stringify({ ...review, response }));
  });
  await once(server.listen(0, LOOPBACK).unref(), 'listening');
  await client.create(
    WEBHOOKS,
    undefined,
    webhookFor(labels, {
      url: `https://${LOOPBACK}:${server.address().port}`,
      caBundle: btoa(authority.certificate),
    }),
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
    close: () => server.close().closeAllConnections(),
  };
}
