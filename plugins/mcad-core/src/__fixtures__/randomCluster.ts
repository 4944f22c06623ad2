// Seeded clusters with a bit of everything: priorities, completions, quotas, run times, flavors, topology and reservations.
import fc from 'fast-check';
import { toTimestamp } from '../kube';
import { History, RecentUse } from '../scheduler';
import {
  deployed,
  GPU,
  job,
  manifest,
  meta,
  node,
  NOW,
  pod,
  template,
  wrapper,
} from './queueObjects';
import { flatTree, subtree } from './quotaObjects';

const between = (min, max) => fc.integer({ min, max });
const rarely = arbitrary =>
  fc.oneof(
    { weight: 4, arbitrary: fc.constant(undefined) },
    { weight: 1, arbitrary },
  );
const leaf = fc.record({
  gpus: between(0, 16),
  hard: rarely(fc.constant(true)),
});

/** Few values of each, so that many workloads are alike in all but one thing. */
const work = fc.record({
  gpus: fc.constantFrom(1, 2, 4, 8),
  pods: fc.constantFrom(1, 1, 2, 3),
  moreCompletions: rarely(fc.constant(4)),
  launcher: rarely(fc.constant(1)),
  zone: rarely(fc.constant('z0')),
  flavors: rarely(fc.constantFrom('H100', 'A100', 'H100,A100')),
  topology: rarely(fc.constantFrom('required', 'required', 'preferred')),
  priority: fc.constantFrom(0, 0, 1, 100),
  team: fc.constantFrom('a', 'b', 'c'),
  minutes: fc.constantFrom(undefined, 5, 30, 60),
  age: fc.constantFrom(0, 60, 700, 3000),
  kind: fc.constantFrom('Job', 'Job', 'Job', 'Job', 'Deployment'),
});

export const clusterPlan = fc.record({
  nodes: fc.array(
    fc.record({
      gpus: fc.constantFrom(4, 8, 8),
      cordoned: rarely(fc.constant(true)),
    }),
    { minLength: 2, maxLength: 6 },
  ),
  running: fc.array(work, { minLength: 1, maxLength: 8 }),
  waiting: fc.array(
    fc.tuple(
      work,
      rarely(
        work.map(({ priority, minutes, moreCompletions }) => ({
          priority,
          minutes,
          moreCompletions,
        })),
      ),
    ),
    { minLength: 2, maxLength: 10 },
  ),
  hasFlavors: fc.boolean(),
  strayGpus: rarely(between(1, 4)),
  tree: fc.option(
    fc.record({ root: between(16, 48), a: leaf, b: leaf, c: leaf }),
    { nil: undefined, freq: 2 },
  ),
  resourceQuota: rarely(between(4, 16)),
  preemption: fc.boolean(),
  reserves: fc.constantFrom(true, true, false),
});

/** Each Job can do with one pod, and use two more than it has otherwise. */
export const elasticPlan = clusterPlan.map(plan => ({ ...plan, more: 2 }));

/** What runs may be moved, and is small enough to have somewhere to go. */
export const movablePlan = clusterPlan.map(plan => ({
  ...plan,
  isSpread: true,
  hasFlavors: false,
  running: plan.running.map(each => ({
    ...{ ...each, gpus: Math.min(each.gpus, 2) },
    ...{ flavors: undefined, movable: 'true' },
  })),
}));

/** The teams have a past, and two are in a department. One may have booked a zone, and work that has just started is safe. */
export const sharedPlan = fc
  .record({
    plan: clusterPlan,
    dept: leaf,
    leaves: fc.record({ a: leaf, b: leaf, c: leaf }),
    hours: fc.array(fc.constantFrom(0, 0.1, 1, 20), {
      minLength: 3,
      maxLength: 3,
    }),
    bookedFor: fc.constantFrom(undefined, undefined, [], ['a'], ['c']),
    guaranteedRunTime: rarely(fc.constant(300_000)),
  })
  .map(({ plan, leaves, ...more }) => ({
    ...{ ...plan, ...more, preemption: true },
    tree: { root: 48, ...leaves },
  }));

function treeOf({ tree, dept }) {
  const { root, a, b, c } = tree;
  return dept
    ? [...flatTree(root, { dept, c }), subtree('dept', { a, b })]
    : flatTree(root, { a, b, c });
}

function historyOf([a, b, c]) {
  const accounts = Object.entries({ a, b, c, dept: a + b }).map(
    ([name, hours]) => [`teams=${name}`, { hours, size: 0, since: NOW }],
  );
  return new History(new RecentUse(new Map(accounts)));
}

const bookingFor = leaves => ({
  metadata: meta('course', { namespace: undefined }),
  spec: {
    start: toTimestamp(NOW + 20 * 60_000),
    end: toTimestamp(NOW + 90 * 60_000),
    nodeSelector: { zone: 'z1' },
    for: leaves,
  },
});

function wrapperOf(name, given, more = 0) {
  const {
    gpus,
    pods,
    moreCompletions,
    launcher,
    zone,
    flavors,
    topology,
    priority,
    team,
    minutes,
    age,
    kind,
  } = given;
  const requests = { [GPU]: gpus, cpu: 4 * gpus };
  const nodeSelector = zone && { zone };
  const main =
    kind === 'Job'
      ? job(name, requests, {
          parallelism: pods + more,
          completions: pods + more + (moreCompletions ?? 0),
          nodeSelector,
        })
      : manifest('apps/v1', kind, name, {
          spec: {
            replicas: pods,
            template: template(requests, { nodeSelector }),
          },
        });
  if (more && kind === 'Job')
    main.metadata.annotations = { 'mcad.dev/min-pods': '1' };
  const items = launcher
    ? [main, job('launcher', { [GPU]: launcher })]
    : [main];
  return wrapper(name, items, {
    priority,
    metadata: {
      namespace: team,
      labels: { teams: team },
      annotations: {
        'mcad.dev/flavors': flavors,
        'mcad.dev/movable': given.movable,
        [`mcad.dev/topology-${topology}`]: 'zone',
      },
      creationTimestamp: toTimestamp(NOW - age * 1000),
    },
    schedulingSpec: { dispatchDuration: { limit: minutes && minutes * 60 } },
  });
}

/** The objects of a plan. Running work takes the first nodes that it fits, and is left out if there are none. */
export function clusterOf(plan) {
  const free = plan.nodes.map(({ gpus }) => gpus);
  const pods = [];
  if (plan.strayGpus) {
    free[0] -= plan.strayGpus;
    pods.push(
      pod('stray', { [GPU]: plan.strayGpus }, { on: 'n0', namespace: 'other' }),
    );
  }
  const running = plan.running.flatMap((given, i) => {
    const { gpus, team: namespace } = given;
    const on = free
      .flatMap((left, n) => Array(Math.floor(left / gpus)).fill(n))
      .sort((a, b) => (plan.isSpread ? free[b] - free[a] : 0))
      .slice(0, given.pods);
    if (on.length < given.pods) return [];
    for (const [k, n] of on.entries()) {
      free[n] -= gpus;
      pods.push(
        pod(
          `r${i}-${k}`,
          { [GPU]: gpus, cpu: 4 * gpus },
          { on: `n${n}`, of: `r${i}`, namespace },
        ),
      );
    }
    const object = wrapperOf(
      `r${i}`,
      {
        ...given,
        launcher: undefined,
        zone: undefined,
      },
      plan.more,
    );
    const size = {
      id: '0-0',
      pods: given.pods,
      min: 1,
      max: given.pods + plan.more,
    };
    const admittedAt = toTimestamp(NOW - i * 10_000);
    return deployed(object, {
      placed: true,
      admittedAt,
      quota: { teams: namespace },
      elastic: plan.more && given.kind === 'Job' ? { sets: [size] } : undefined,
    });
  });
  const offered = plan.hasFlavors ? {} : { flavors: undefined };
  const waiting = plan.waiting.flatMap(([given, twin], i) => [
    wrapperOf(`w${i}`, { ...given, ...offered }, plan.more),
    ...(twin
      ? [wrapperOf(`w${i}-twin`, { ...given, ...twin, ...offered }, plan.more)]
      : []),
  ]);
  const hard = { [`requests.${GPU}`]: plan.resourceQuota };
  return {
    nodes: plan.nodes.map(({ gpus, cordoned }, n) =>
      node(
        `n${n}`,
        { [GPU]: gpus, cpu: 8 * gpus },
        {
          labels: {
            zone: `z${n % 2}`,
            ...(plan.hasFlavors && {
              'nvidia.com/gpu.product': n % 3 ? 'A100' : 'H100',
            }),
          },
          unschedulable: cordoned,
        },
      ),
    ),
    pods,
    wrappers: [...running, ...waiting],
    subtrees: plan.tree ? treeOf(plan) : [],
    recall: plan.hours && (() => historyOf(plan.hours)),
    bookings: plan.bookedFor && [bookingFor(plan.bookedFor)],
    resourceQuotas: plan.resourceQuota
      ? [{ metadata: meta('cap', { namespace: 'a' }), spec: { hard } }]
      : [],
    settings: {
      admitBy: 'capacity',
      preemption: plan.preemption,
      dynamicPriority: false,
      reserveAfter: plan.reserves ? 600_000 : undefined,
      halfLife: 3_600_000,
      guaranteedRunTime: plan.guaranteedRunTime,
    },
  };
}
