import { withContainer } from '../__fixtures__/manifests';
import { canonicalTemplate } from './canonicalForm';
import { md5Hex } from './naming';

describe('a template', () => {
  it.each<[string, object, object]>([
    [
      'what Go adds',
      withContainer({}),
      withContainer({ resources: {} }, {}, { creationTimestamp: null }),
    ],
    ['its name', withContainer({}), withContainer({}, {}, { name: 'agent' })],
    [
      'the spelling of quantities',
      withContainer({ resources: { limits: { cpu: 0.5, memory: '1Gi' } } }),
      withContainer({
        resources: { limits: { memory: '1024Mi', cpu: '500m' } },
      }),
    ],
    [
      "the CRD's defaults",
      withContainer({ ports: [{ containerPort: 80 }] }),
      withContainer({ ports: [{ containerPort: 80, protocol: 'TCP' }] }),
    ],
    ...[
      ['agent', 'Always'],
      ['agent:latest', 'Always'],
      ['registry:5000/agent:1', 'IfNotPresent'],
      ['agent@sha256:00', 'IfNotPresent'],
    ].map(([image, imagePullPolicy]) => [
      `the default pull policy of ${image}`,
      withContainer({ image }),
      withContainer({ image, imagePullPolicy }),
    ]),
    [
      "the API server's defaults",
      withContainer(
        {
          livenessProbe: { httpGet: { port: 80 } },
          ports: [{ containerPort: 80 }],
        },
        {
          hostNetwork: true,
          serviceAccount: 'agent',
          volumes: [
            { name: 'a' },
            {
              name: 'b',
              projected: { sources: [{ serviceAccountToken: { path: 't' } }] },
            },
          ],
        },
      ),
      withContainer(
        {
          livenessProbe: {
            httpGet: { port: 80, path: '/', scheme: 'HTTP' },
            timeoutSeconds: 1,
            periodSeconds: 10,
            successThreshold: 1,
            failureThreshold: 3,
          },
          ports: [{ containerPort: 80, hostPort: 80 }],
          terminationMessagePath: '/dev/termination-log',
          terminationMessagePolicy: 'File',
        },
        {
          hostNetwork: true,
          serviceAccount: 'agent',
          serviceAccountName: 'agent',
          dnsPolicy: 'ClusterFirst',
          restartPolicy: 'Always',
          schedulerName: 'default-scheduler',
          terminationGracePeriodSeconds: 30,
          volumes: [
            { name: 'a', emptyDir: {} },
            {
              name: 'b',
              projected: {
                defaultMode: 420,
                sources: [
                  {
                    serviceAccountToken: { path: 't', expirationSeconds: 3600 },
                  },
                ],
              },
            },
          ],
        },
      ),
    ],
    [
      'zeros that Go drops',
      withContainer({}),
      withContainer(
        { args: [], tty: false, workingDir: '' },
        { hostNetwork: false },
      ),
    ],
    [
      'a divisor of zero',
      withContainer({
        env: [{ valueFrom: { resourceFieldRef: { resource: 'limits.cpu' } } }],
      }),
      withContainer({
        env: [
          {
            valueFrom: {
              resourceFieldRef: { resource: 'limits.cpu', divisor: '0' },
            },
          },
        ],
      }),
    ],
  ])('is the same revision despite %s', (_, a: any, b: any) => {
    expect(canonicalTemplate(a)).toBe(canonicalTemplate(b));
  });

  it.each<[string, object, object]>([
    [
      'a pull policy that is not the default of its image',
      withContainer({ image: 'registry:5000/agent' }),
      withContainer({
        image: 'registry:5000/agent',
        imagePullPolicy: 'IfNotPresent',
      }),
    ],
    [
      'no grace',
      withContainer({}),
      withContainer({}, { terminationGracePeriodSeconds: 0 }),
    ],
    [
      "a host port without the host's network",
      withContainer({ ports: [{ containerPort: 80 }] }),
      withContainer({ ports: [{ containerPort: 80, hostPort: 80 }] }),
    ],
    [
      'an explicit false',
      withContainer({}),
      withContainer({}, { automountServiceAccountToken: false }),
    ],
    [
      'an explicit zero',
      withContainer({}),
      withContainer({ securityContext: { runAsUser: 0 } }),
    ],
    [
      'an empty label',
      withContainer({}),
      withContainer({}, {}, { labels: { tier: '' } }),
    ],
    [
      'an empty argument',
      withContainer({ args: ['a'] }),
      withContainer({ args: ['a', ''] }),
    ],
    [
      'a limit of zero',
      withContainer({}),
      withContainer({ resources: { limits: { 'nvidia.com/gpu': 0 } } }),
    ],
    [
      'a field of a later Kubernetes',
      withContainer({}),
      withContainer({ futureField: {} }),
    ],
  ])('is another revision with %s', (_, a: any, b: any) => {
    expect(canonicalTemplate(a)).not.toBe(canonicalTemplate(b));
  });

  it.each([
    ['null', 'a2bb34618483323482d9a56ae2515eed'],
    [
      '[{"name":"name","image":"image","resources":{}}]',
      'c08e4c7b196a8a9ba3fd4723a4366c8b',
    ],
  ])(
    "has DataDog's hash when it is spelt as Go does: %s",
    (containers, hash) => {
      expect(
        md5Hex(
          `{"metadata":{"creationTimestamp":null},"spec":{"containers":${containers}}}`,
        ),
      ).toBe(hash);
    },
  );
});
