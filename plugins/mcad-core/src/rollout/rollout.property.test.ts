import fc from 'fast-check';
import type { Node } from '../kube';
import { isNodeReady } from '../placement';
import { installed, type Agent } from './__fixtures__/Agent';
import { imageOf } from './__fixtures__/kubelet';
import { MINUTE, nodeNames, type NodeOptions } from './__fixtures__/manifests';
import { planRolloutAction } from './actions/planRolloutAction';
import { ROLLOUT_ACTIONS, type RolloutAction } from './actions/rolloutActions';
import { isServing, nodeNameOf } from './pods/podState';

const RUNS = { seed: 20260301, numRuns: 50 };
const FEWER_RUNS = { ...RUNS, numRuns: 12 };
const NODES = nodeNames(6);

type Step = (agent: Agent) => unknown;

/** A step that a counterexample shows by name. */
function step<T>(
  name: string,
  values: fc.Arbitrary<T>,
  take: (agent: Agent, value: T) => unknown,
) {
  return values.map((value): Step =>
    Object.assign((agent: Agent) => take(agent, value), {
      [fc.toStringMethod]: () => `${name} ${JSON.stringify(value)}`,
    }),
  );
}

function tryTo(agent: Agent, action: RolloutAction) {
  const plan = planRolloutAction(agent.object, action);
  if (plan.applies) agent.patch(plan.patch);
}

const cached = ({ world, object }: Agent) => world.cache.current(object)!;
const none = fc.constant(null);

const updates = [
  step(
    'update',
    fc.constantFrom(
      'v1',
      'v2',
      'v3',
      'v4',
      'crash',
      'never-ready',
      'unpullable',
      'unschedulable',
    ),
    (agent, image) => agent.update(image),
  ),
  step('act', fc.constantFrom(...ROLLOUT_ACTIONS), tryTo),
  step('setting', fc.nat(2), (agent, cpu) => {
    const { api } = agent.world;
    for (const each of api.list('ExtendedDaemonsetSetting')) api.remove(each);
    return cpu && agent.addSetting('all', {}, { requests: { cpu } });
  }),
];

/** Each loop runs when it likes, on a cache that may be behind, and may lose answers or be killed. */
const machinery = [
  step('parent', none, agent => agent.world.runParent(cached(agent))),
  step(
    'replica sets',
    fc.record({
      loseAnswers: fc.boolean(),
      putOff: fc.boolean(),
      dieAfter: fc.option(fc.nat(3), { nil: undefined, freq: 2 }),
    }),
    (agent, faults) => agent.world.runReplicaSets(cached(agent), faults),
  ),
  step('overtake', fc.constantFrom('v2', 'v3', 'v4'), (agent, image) => {
    const { world } = agent;
    world.tick();
    world.sync();
    world.runReplicaSets(cached(agent), { loseAnswers: true });
    world.cache.copyFrom(world.api, agent.update(image).object);
    world.runParent(cached(agent));
    world.runParent(cached(agent));
    world.runReplicaSets(cached(agent));
  }),
  step('hurry', fc.integer({ min: 1, max: 6 }), (agent, seconds) => {
    const { world } = agent;
    for (let second = 0; second < seconds; second++) {
      world.tick();
      world.sync();
      world.runReplicaSets(cached(agent), { putOff: true });
    }
  }),
  step('sync', none, ({ world }) => world.sync()),
  step('sync parent', none, ({ world, object }) =>
    world.cache.copyFrom(world.api, object),
  ),
  step('tick', none, ({ world }) => world.tick()),
  step('run', fc.nat(12), (agent, seconds) => agent.wait(seconds * 1000)),
];

const nodeStates = fc.constantFrom<NodeOptions | null>(
  {},
  {},
  null,
  { ready: 'False' },
  { ready: 'Unknown' },
  { taints: [{ key: 'a', effect: 'NoSchedule' }] },
  { taints: [{ key: 'a', effect: 'NoExecute' }] },
);

// No controller can allow for a mishap that it has not seen, so these reach its cache at once.
const mishaps = [
  step(
    'node',
    fc.tuple(fc.constantFrom(...NODES, 'extra'), nodeStates),
    ({ world }, [name, options]) => {
      if (options) world.putNode(name, options);
      else world.removeNode(name);
      world.tick();
      world.sync();
    },
  ),
  step(
    'die without a pod',
    fc.constantFrom('False', 'Unknown'),
    (agent, ready) => {
      const { world } = agent.wait(0);
      for (const { metadata, spec } of agent.pods) {
        if (metadata.deletionTimestamp && spec.nodeName)
          world.putNode(spec.nodeName, { ready });
      }
      agent.wait(2000);
    },
  ),
  step(
    'pod',
    fc.tuple(fc.nat(5), fc.constantFrom('unready', 'evicted', 'deleted')),
    ({ world, pods }, [index, what]) => {
      const pod = pods[index];
      if (pod && what === 'deleted') world.api.remove(pod);
      else if (pod) world.mishaps.set(pod.metadata.uid, { [what]: true });
      world.tick();
      world.sync();
    },
  ),
];

const scenario = (steps: fc.Arbitrary<Step>[]) =>
  fc.record({
    maxUnavailable: fc.integer({ min: 1, max: 3 }),
    maxParallelPodCreation: fc.constantFrom(1, 2, 250),
    replicas: fc.constantFrom(undefined, 1, 2, '50%'),
    steps: fc.array(fc.oneof(...steps), { minLength: 30, maxLength: 90 }),
  });
type Scenario =
  ReturnType<typeof scenario> extends fc.Arbitrary<infer T> ? T : never;

function start(
  { replicas, maxUnavailable, maxParallelPodCreation }: Scenario,
  type?: 'Surge' | 'OnDelete',
): Agent {
  const budget = {
    [type === 'Surge' ? 'maxSurge' : 'maxUnavailable']: maxUnavailable,
  };
  const canary =
    replicas === undefined ? undefined : { replicas, duration: '8s' };
  const agent = installed(NODES.length, {
    canary,
    type: type === 'OnDelete' ? type : undefined,
    rollingUpdate: { ...budget, maxParallelPodCreation },
  });
  agent.patch({ spec: { revisionHistoryLimit: 1 } }).wait(0);
  agent.world.watchers.push(() => {
    const nodes = agent.pods.map(nodeNameOf);
    const most = type === 'Surge' ? 2 : 1;
    if (nodes.some(node => nodes.filter(each => each === node).length > most))
      throw new Error(`A node has more pods than ${most}`);
  });
  return agent;
}

/**
 * Throws when the controller resolves to take a serving pod from a sound node beyond the budget.
 * Nodes that died after that same revision took their pod down count too.
 */
function guardBudget(agent: Agent, maxUnavailable: number) {
  const { world } = agent;
  const condemned = new Set<string>();
  /** By node, the replica set that took its pod down. */
  const takenBy = new Map<string, string>();
  world.watchers.push(() => {
    const sound = world.api
      .list<Node>('Node')
      .filter(node => isNodeReady(node) && !node.spec?.taints?.length)
      .map(node => node.metadata.name);
    const serving = agent.pods.filter(
      pod =>
        isServing(pod) &&
        sound.includes(nodeNameOf(pod)!) &&
        !condemned.has(pod.metadata.uid),
    );
    for (const uid of world.replicaSets.flatMap(
      each => each.status?.takingDown ?? [],
    ))
      condemned.add(uid);
    const left = serving.filter(pod => !condemned.has(pod.metadata.uid));
    const nodes = world.api.list<Node>('Node');
    const dead = nodes.filter(n => !isNodeReady(n)).map(n => n.metadata.name);
    const working = world.replicaSets.filter(({ status }) => status?.desired);
    for (const [node, name] of takenBy) {
      const isWaiting =
        [...sound, ...dead].includes(node) &&
        !left.some(pod => nodeNameOf(pod) === node);
      if (!isWaiting || !working.some(each => each.metadata.name === name))
        takenBy.delete(node);
    }
    let lost = 0;
    for (const pod of serving.filter(each => !left.includes(each))) {
      const { name } = world.replicaSets.find(({ status }) =>
        status?.takingDown?.includes(pod.metadata.uid),
      )!.metadata;
      takenBy.set(nodeNameOf(pod)!, name);
      lost = dead.filter(node => takenBy.get(node) === name).length;
    }
    if (
      left.length < serving.length &&
      sound.length - left.length + lost > maxUnavailable
    ) {
      throw new Error(
        `Only ${left.length} of ${sound.length} nodes are left serving`,
      );
    }
    const unannounced = agent.pods.find(
      ({ metadata, status }) =>
        metadata.deletionTimestamp &&
        status?.containerStatuses?.[0]?.ready &&
        !condemned.has(metadata.uid),
    );
    if (unannounced)
      throw new Error('A serving pod was deleted without a record');
  });
}

/** Deletes outdated pods as an operator would, each time that the roll-out waits for that. */
function deleteInTurn(agent: Agent) {
  const isAtRest = () =>
    ['Waiting for deletion', 'Up to date'].includes(agent.view.state);
  for (const _ of NODES) {
    agent.until(isAtRest);
    const pod = agent.pods.find(each => imageOf(each) !== 'final');
    if (pod) agent.world.api.remove(pod);
    agent.wait(2000);
  }
}

function converge(agent: Agent): string[] {
  const { world } = agent;
  world.mishaps.clear();
  world.removeNode('extra');
  for (const name of NODES) world.putNode(name);
  tryTo(agent, 'unfreeze');
  agent.update('final');
  if (agent.object.spec.strategy?.type === 'OnDelete') deleteInTurn(agent);
  agent.until('Up to date');
  agent.wait(2000);
  const before = world.writes.length;
  agent.wait(MINUTE);
  expect(world.writes.slice(before)).toEqual([]);
  expect(agent.serving).toBe(agent.pods.length);
  return agent.nodesWith('final');
}

describe('whatever people and a lagging, dying controller do', () => {
  it('sound nodes never lack more serving pods than the budget, and the roll-out converges', () => {
    fc.assert(
      fc.property(scenario([...updates, ...machinery, ...machinery]), given => {
        const agent = start(given);
        const seen = agent.track();
        for (const take of given.steps) take(agent);
        expect(converge(agent)).toEqual(NODES);
        expect(seen.fewestServing).toBeGreaterThanOrEqual(
          NODES.length - given.maxUnavailable,
        );
      }),
      RUNS,
    );
  });

  it('failing pods and changing nodes cost no serving pod beyond the budget, and the roll-out converges', () => {
    fc.assert(
      fc.property(
        scenario([...updates, ...mishaps, ...machinery, ...machinery]),
        given => {
          const agent = start(given);
          guardBudget(agent, given.maxUnavailable);
          for (const take of given.steps) take(agent);
          expect(converge(agent)).toEqual(NODES);
        },
      ),
      RUNS,
    );
  });

  it('a surge leaves no node without a serving pod, and converges', () => {
    fc.assert(
      fc.property(scenario([...updates, ...machinery, ...machinery]), given => {
        const agent = start(given, 'Surge');
        agent.world.watchers.push(() => {
          const served = new Set(agent.pods.filter(isServing).map(nodeNameOf));
          if (served.size < NODES.length) throw new Error('A node is bare');
        });
        for (const take of given.steps) take(agent);
        expect(converge(agent)).toEqual(NODES);
      }),
      FEWER_RUNS,
    );
  });

  it.each(['Surge', 'OnDelete'] as const)(
    'with %s, the roll-out converges after failing pods and changing nodes',
    type => {
      fc.assert(
        fc.property(scenario([...updates, ...mishaps, ...machinery]), given => {
          const agent = start(given, type);
          for (const take of given.steps) take(agent);
          expect(converge(agent)).toEqual(NODES);
        }),
        FEWER_RUNS,
      );
    },
  );
});
