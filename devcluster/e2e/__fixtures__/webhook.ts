// An admission webhook of the test's own, on loopback.
import { once } from 'node:events';
import { createServer } from 'node:https';
import { json } from 'node:stream/consumers';
import { clusterType } from '@mcad/core';
import { CertificateAuthority } from '../../src/controlPlane/CertificateAuthority';
import { LOOPBACK } from '../../src/processes/ports';

/** Allows each create that `rule` and `labels` match, with whatever `review` resolves to added to the response. */
export async function startWebhook(
  client,
  { mutating = false, name, rule, labels },
  review,
) {
  const authority = await CertificateAuthority.create();
  const { certificate: cert, key } = await authority.issueServer(name);
  const server = createServer({ cert, key }, async (incoming, answer) => {
    const { request, ...envelope } = await json(incoming);
    const response = {
      uid: request.uid,
      allowed: true,
      ...(await review(request)),
    };
    answer.setHeader('content-type', 'application/json');
    answer.end(JSON.stringify({ ...envelope, response }));
  });
  await once(server.listen(0, LOOPBACK).unref(), 'listening');
  const kind = `${mutating ? 'Mutating' : 'Validating'}WebhookConfiguration`;
  await client.create(
    clusterType(
      'admissionregistration.k8s.io/v1',
      kind,
      `${kind.toLowerCase()}s`,
    ),
    undefined,
    {
      metadata: { name },
      webhooks: [
        {
          name: `${name}.example.com`,
          clientConfig: {
            url: `https://${LOOPBACK}:${server.address().port}`,
            caBundle: btoa(authority.certificate),
          },
          rules: [{ ...rule, operations: ['CREATE'] }],
          objectSelector: { matchLabels: labels },
          admissionReviewVersions: ['v1'],
          sideEffects: 'None',
          failurePolicy: 'Ignore',
          timeoutSeconds: 30,
        },
      ],
    },
  );
  return { close: () => server.close().closeAllConnections() };
}
