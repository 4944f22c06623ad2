// Wrappers that the API server stores, and that a careless controller would choke on.
import { WRAPPER_LIMITS } from '@mcad/core';
import {
  configMap,
  job,
  wrappedJob,
  wrapper,
} from '../../__fixtures__/wrappers';
import { indexes } from './rig';

const nested = depth => (depth ? { deeper: nested(depth - 1) } : {});
const padded = (name, bytes) => ({
  ...configMap(name),
  data: { padding: 'x'.repeat(bytes) },
});
const withSpec = (name, spec) => wrapper(name, [{ ...job(name), spec }]);
const needing = (name, requests) =>
  withSpec(name, {
    template: {
      spec: {
        restartPolicy: 'Never',
        containers: [{ name: 'main', image: 'work', resources: { requests } }],
      },
    },
  });

/** Each has to end as `Failed`. */
export const MALFORMED = [
  wrapper('long-name', [job('n'.repeat(100_000))]),
  withSpec('no-spec', 'not an object'),
  withSpec('odd-containers', { template: { spec: { containers: [null, 7] } } }),
  withSpec('deep', { template: nested(2000) }),
  wrappedJob('negative', { pods: -1 }),
  wrappedJob('billions', { pods: 2_000_000_000 }),
  needing('no-quantity', { cpu: 'y'.repeat(100_000) }),
  wrapper('long-refusal', [
    {
      ...configMap('long-refusal'),
      data: Object.fromEntries(indexes(2000).map(i => [`bad key ${i}`, ''])),
    },
  ]),
];

/** Each has to wait. */
export const UNFIT = [
  wrappedJob('most-pods', { pods: WRAPPER_LIMITS.pods, cpu: 1 }),
  needing(
    'many-resources',
    Object.fromEntries(indexes(5000).map(i => [`example.test/r${i}`, 1])),
  ),
  wrappedJob('long-selector', {
    nodeSelector: Object.fromEntries(
      indexes(5000).map(i => [`label-${i}`, 'x']),
    ),
  }),
];

/** As many items as are allowed, and a megabyte in all. It has to run. */
export const HUGE = wrapper(
  'huge',
  indexes(WRAPPER_LIMITS.items).map(i => padded(`huge-${i}`, 10_000)),
);

/** With the right padding, etcd takes the wrapper but not its status. */
export const brimful = (bytes, gpus) =>
  wrapper(
    'brimful',
    [
      padded('brimful-1', 800_000),
      padded('brimful-2', bytes - 800_000),
      job('brimful', { gpus }),
    ],
    { priority: 9 },
  );
