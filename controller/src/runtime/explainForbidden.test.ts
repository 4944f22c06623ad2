import { ApiError } from '@mcad/kube';
import { JOBS, namespacedType, PODS, VOLUME_CLAIMS } from '@mcad/core';
import { explainForbidden } from './explainForbidden';

const SERVICES = namespacedType('v1', 'Service', 'services');
const forbidden = (details: object | null = { kind: 'pods' }) =>
  ApiError.fromResponse(403, { message: 'no', details });
const quota = (key, hard, used) => ({
  spec: { hard: { [key]: hard } },
  status: { used: { [key]: used } },
});
const pod = resources => ({ containers: [{ name: 'main', resources }] });

function explain(
  cluster,
  type = PODS,
  spec: object = pod({}),
  error = forbidden(),
) {
  const { mayCreate = true, hasAccount = true, passesNow = false } = cluster;
  const client = {
    can: async () => mayCreate,
    find: async () => (hasAccount ? {} : undefined),
    list: async ({ plural }) => ({ items: cluster[plural] ?? [] }),
    create: async () => (passesNow ? {} : Promise.reject(error)),
  };
  const object = { metadata: { namespace: 'ml' }, spec };
  return explainForbidden(client, type, object, error);
}

it.each([
  [{}, 'Denied'],
  [{ mayCreate: false }, 'NoRight'],
  [{ hasAccount: false }, 'NotReady'],
  [{ passesNow: true }, 'NotReady'],
  [
    { resourcequotas: [{ spec: { hard: { pods: 1 } }, status: {} }] },
    'NotReady',
  ],
  [{ resourcequotas: [quota('pods', 2, 2)] }, 'OverQuota'],
  [{ resourcequotas: [quota('pods', 2, 1)] }, 'PerhapsQuota'],
  [{ resourcequotas: [quota('secrets', 2, 3)] }, 'PerhapsQuota'],
])('takes a refusal in the cluster %j as %s', async (cluster, cause) => {
  expect(await explain(cluster)).toBe(cause);
});

it.each([
  [null, 'Denied'],
  [{ causes: [{ message: 'by policy' }] }, 'Denied'],
  [{ causes: [{ reason: 'NamespaceTerminating' }] }, 'NotReady'],
])('goes by the details %j, though a quota is full', async (details, cause) => {
  const cluster = { resourcequotas: [quota('pods', 0, 0)] };
  expect(await explain(cluster, PODS, pod({}), forbidden(details))).toBe(cause);
});

const claim = {
  storageClassName: 'ssd',
  resources: { requests: { storage: 2 } },
};

it.concurrent.each([
  ['count/jobs.batch', 1, JOBS, {}],
  ['cpu', 2, PODS, pod({ limits: { cpu: 2 } })],
  ['requests.memory', 3, PODS, pod({})],
  ['limits.memory', 4, PODS, pod({})],
  ['requests.storage', 2, VOLUME_CLAIMS, claim],
  [
    'ssd.storageclass.storage.k8s.io/persistentvolumeclaims',
    1,
    VOLUME_CLAIMS,
    claim,
  ],
  ['services.nodeports', 2, SERVICES, { type: 'NodePort', ports: [{}, {}] }],
  ['services.loadbalancers', 1, SERVICES, { type: 'LoadBalancer' }],
])('counts %s as %d', async (key, cost, type, spec) => {
  const limits = [
    {
      type: 'Container',
      default: { memory: 4 },
      defaultRequest: { memory: 3 },
    },
  ];
  const withLeft = left =>
    explain(
      {
        resourcequotas: [quota(key, 10, 10 - left)],
        limitranges: [{ spec: { limits } }],
      },
      type,
      spec,
    );
  expect([await withLeft(cost - 1), await withLeft(cost)]).toEqual([
    'OverQuota',
    'PerhapsQuota',
  ]);
});
