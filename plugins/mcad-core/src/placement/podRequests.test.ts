import { podLimits, podRequests } from './podRequests';
import { toResourceList } from './resources';

const cpu = (amount, more = {}) => ({
  resources: { requests: { cpu: amount } },
  ...more,
});
const sidecar = amount => cpu(amount, { restartPolicy: 'Always' });

it.each([
  ['the sum of its containers', { containers: [cpu(0.1), cpu(0.2)] }, '300m'],
  [
    'a larger init container',
    { initContainers: [cpu(3), cpu(2)], containers: [cpu(1)] },
    '3',
  ],
  [
    'a sidecar beside its containers',
    { initContainers: [sidecar(1)], containers: [cpu(1)] },
    '2',
  ],
  [
    'only earlier sidecars beside an init container',
    { initContainers: [sidecar(1), cpu(5), sidecar(2)], containers: [cpu(1)] },
    '6',
  ],
  [
    'its overhead',
    { containers: [cpu(1)], overhead: { cpu: '250m' } },
    '1250m',
  ],
  [
    'a limit with no request',
    { containers: [{ resources: { limits: { cpu: 4 } } }] },
    '4',
  ],
  [
    'a request of zero, whatever the limit',
    {
      containers: [{ resources: { requests: { cpu: 0 }, limits: { cpu: 4 } } }],
    },
    undefined,
  ],
  ['the request of the whole pod', { ...cpu(8), containers: [cpu(1)] }, '8'],
  [
    "its containers' requests before the pod's limit",
    { resources: { limits: { cpu: 8 } }, containers: [cpu(1)] },
    '1',
  ],
])('counts %s', (_, spec, expected) => {
  expect(toResourceList(podRequests(spec)).cpu).toBe(expected);
});

it('counts any resource, and one place for the pod', () => {
  const limits = { 'example.test/fpga': 2, 'hugepages-2Mi': '4Mi' };
  const spec = {
    containers: [{ resources: { limits } }],
    overhead: { cpu: 1 },
  };

  const expected = { 'example.test/fpga': '2', 'hugepages-2Mi': '4Mi' };
  expect(toResourceList(podRequests(spec))).toEqual({
    ...expected,
    cpu: '1',
    pods: '1',
  });
  expect(toResourceList(podLimits(spec))).toEqual(expected);
});
