// The objects of a large, full cluster with a long queue.
import { WRAPPER_UID_LABEL } from '@mcad/core';
import { POD_SET_LABEL } from '@mcad/core/testing';

export const TEAMS = 20;
export const GPU = 'nvidia.com/gpu';
export const START = Date.parse('2026-01-01T00:00:00Z');

export function seeded(seed: number) {
  let state = seed;
  return <T>(choices: T[]): T => {
    state = (state * 48_271) % 2_147_483_647;
    return choices[state % choices.length];
  };
}

/** As a cache holds them: parsed from JSON, and sharing nothing. */
export const stored = object => JSON.parse(JSON.stringify(object));

const metadata = (name, more = {}) => ({
  name,
  uid: `uid-${name}`,
  resourceVersion: '1',
  creationTimestamp: new Date(START).toISOString(),
  ...more,
});

export const podSpec = (requests, more = {}) => ({
  containers: [{ name: 'main', resources: { requests } }],
  ...more,
});

export function wrapperOf(
  name,
  { team, priority, pods, spec, age = 0, limit, annotations = undefined },
) {
  const generictemplate = {
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: { name },
    spec: { parallelism: pods, completions: pods, template: { spec } },
  };
  const creationTimestamp = new Date(START - age * 1000).toISOString();
  return {
    metadata: metadata(name, {
      namespace: `team-${team}`,
      creationTimestamp,
      annotations,
    }),
    spec: {
      priority,
      resources: { GenericItems: [{ generictemplate }] },
      schedulingSpec: limit && { dispatchDuration: { limit } },
    },
  };
}

export function treeOf(gpus, share, teams) {
  const subtree = (name, parent, children) => ({
    metadata: metadata(name, {
      namespace: 'kube-system',
      labels: { tree: 'teams' },
    }),
    spec: { parent, children },
  });
  const leaves = Array.from({ length: teams }, (_, team) => ({
    name: `team-${team}`,
    weight: 1 + (team % 3),
    namespaces: [`team-${team}`],
    quotas: { requests: { [GPU]: share } },
  }));
  const root = { name: 'root', quotas: { requests: { [GPU]: gpus } } };
  return [subtree('root', undefined, [root]), subtree('teams', 'root', leaves)];
}

/** Racks of 16 nodes, in blocks of 16 racks. Each rack has one of three GPU products. */
export const placeOf = (n: number) => ({
  rack: `r${n >> 4}`,
  block: `b${n >> 8}`,
  'nvidia.com/gpu.product': ['H100', 'A100', 'L40S'][(n >> 4) % 3],
});

/** One for each size of pod, so that there are no more shapes than without. With no list of flavors, all three are tried. */
export const WISHES = [
  undefined,
  { 'mcad.dev/flavors': 'H100,A100', 'mcad.dev/topology-preferred': 'rack' },
  { 'mcad.dev/flavors': 'H100', 'mcad.dev/topology-required': 'rack' },
  {
    'mcad.dev/topology-required': 'block',
    'mcad.dev/topology-preferred': 'rack',
  },
];

/**
 * Each node has 8 GPUs and 20 pods: 12 of no wrapper, and 8 that take a GPU each, in wrappers
 * of 4. Those that wait have 240 shapes and 5 priorities, and none outranks one that runs.
 * With `allDiffer`, each asks for an amount of memory of its own. With `sweeps`, each team's
 * have one shape and priority.
 */
export function clusterOf(
  size,
  { reserveAfter = 0, allDiffer, hasFlavors, teams = TEAMS, sweeps },
) {
  const pick = seeded(7);
  const everyTeam = [...Array(teams).keys()];
  const nodes = Array.from({ length: size.nodes }, (_, n) => ({
    metadata: metadata(`node-${n}`, {
      labels: { zone: `z${n % 3}`, ...(hasFlavors && placeOf(n)) },
    }),
    spec: {},
    status: {
      allocatable: {
        cpu: '96',
        memory: `${1_056_000_000 + n}Ki`,
        pods: '110',
        [GPU]: '8',
      },
      conditions: [{ type: 'Ready', status: 'True' }],
    },
  }));
  const work = { cpu: '8', memory: '64Gi', [GPU]: '1' };
  const running = Array.from({ length: size.nodes * 2 }, (_, i) => {
    const name = `run-${i}`;
    const items = [{ apiVersion: 'batch/v1', kind: 'Job', name, uid: name }];
    const admittedAt = new Date(START - i * 1000).toISOString();
    return {
      ...wrapperOf(name, {
        team: i % teams,
        priority: pick([4, 5, 6]),
        pods: 4,
        spec: podSpec(work),
        limit: size.nodes * 2 + 3600 + ((i * 7919) % 3600),
      }),
      status: {
        state: 'Running',
        mcad: {
          phase: 'Running',
          attempts: 1,
          admittedAt,
          placed: true,
          items,
        },
      },
    };
  });
  const pods = Array.from({ length: size.pods }, (_, i) => {
    const owner = running[Math.floor(i / 4)]?.metadata;
    const labels = owner && {
      [WRAPPER_UID_LABEL]: owner.uid,
      [POD_SET_LABEL]: '0-0',
    };
    const nodeName = `node-${(owner ? Math.floor(i / 8) : i) % size.nodes}`;
    return {
      metadata: metadata(`pod-${i}`, {
        namespace: owner?.namespace ?? 'system',
        labels,
      }),
      spec: podSpec(owner ? work : { cpu: '100m', memory: '128Mi' }, {
        nodeName,
      }),
      status: { phase: 'Running' },
    };
  });
  let submitted = 0;
  const submission = () => {
    const sweeper = sweeps ? pick(everyTeam) : undefined;
    const choose = sweeps ? seeded(1 + sweeper * 7919) : pick;
    const gpus = choose([1, 2, 4, 8]);
    const requests = {
      cpu: `${gpus * choose([2, 4, 8])}`,
      memory: `${gpus * choose([16, 64]) * 2 ** 20 + (allDiffer ? submitted : 0)}Ki`,
      [GPU]: `${gpus}`,
    };
    const nodeSelector = choose([undefined, { zone: 'z0' }]);
    return wrapperOf(`wait-${submitted++}`, {
      team: sweeper ?? pick(everyTeam),
      // The one that is to reserve has priority 4, and must not have to take turns.
      priority: choose([0, 1, 2, 3, 4]) - (reserveAfter ? 1 : 0),
      pods: choose([1, 2, 4, 16, 64]),
      spec: podSpec(requests, { nodeSelector }),
      age: size.waiting - submitted,
      limit: 86_400,
      annotations: hasFlavors ? WISHES[Math.log2(gpus)] : undefined,
    });
  };
  const waiting = Array.from({ length: size.waiting }, submission);
  return { ...stored({ nodes, running, waiting, pods }), submission };
}
