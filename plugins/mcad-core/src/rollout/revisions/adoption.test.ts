import { controllerReference, namespacedType, type Pod } from '../../kube';
import { Agent } from '../__fixtures__/Agent';
import {
  brisk,
  MINUTE,
  nodeNames,
  SECOND,
  template,
  withContainer,
} from '../__fixtures__/manifests';
import { World } from '../__fixtures__/World';
import {
  planRolloutAdoption,
  podsToAdopt,
  type NativeDaemonSet,
  type RolloutAdoptionStep,
} from '../actions/planRolloutAdoption';
import { EXTENDED_DAEMON_SETS, ROLLOUT_REPLICA_SETS } from '../api/kinds';
import {
  ROLLOUT_ANNOTATIONS as KEYS,
  ROLLOUT_LABELS,
  STAMPS,
} from '../api/names';
import { md5Hex } from './naming';

const NATIVE_DAEMON_SETS = namespacedType('apps/v1', 'DaemonSet', 'daemonsets');

function addPod(
  world: World,
  nodeName: string,
  image: string,
  metadata: object,
) {
  const pod = {
    kind: 'Pod',
    metadata: { name: `old-${nodeName}`, namespace: 'ops', ...metadata },
    spec: { ...template(image).spec, nodeName },
  };
  return world.api.create<Pod>(pod, world.now)!;
}

describe("what DataDog's controller made", () => {
  /** Its replica sets and pods, given the image on each node. The last image is the one in the spec. */
  function leftBehind(
    images: string[],
    strategy = brisk({ canary: { duration: '1m' } }),
  ) {
    const world = new World(nodeNames(images.length));
    const agent = new Agent(world, {
      template: template(images.at(-1)!),
      strategy,
    });
    const labels = { [ROLLOUT_LABELS.daemonSet]: 'agent' };
    images.forEach((image, index) => {
      const annotations = { [STAMPS.templateHash]: `hash-of-${image}` };
      const ownerReferences = [
        controllerReference(EXTENDED_DAEMON_SETS, agent.object),
      ];
      world.api.create(
        {
          kind: ROLLOUT_REPLICA_SETS.kind,
          metadata: {
            name: `agent-${image}`,
            namespace: 'ops',
            labels,
            annotations,
            ownerReferences,
          },
          spec: {
            template: withContainer(
              { image, resources: {} },
              {},
              { creationTimestamp: null },
            ),
            templateGeneration: `hash-of-${image}`,
          },
        },
        world.now,
      );
      const owner = controllerReference(
        ROLLOUT_REPLICA_SETS,
        agent.replicaSet(image),
      );
      addPod(world, `n${index + 1}`, image, {
        labels,
        annotations,
        ownerReferences: [owner],
      });
    });
    world.tick();
    return agent.patch({
      status: { state: 'Running', activeReplicaSet: `agent-${images[0]}` },
    });
  }

  it('is taken over with no pod restarted, whatever its hashes are', () => {
    const agent = leftBehind(['v1', 'v1', 'v1']);
    const { uids } = agent;
    expect(agent.wait(MINUTE).uids).toEqual(uids);
    expect(agent.view.verdict).toBe('done');
    expect(agent.world.replicaSets).toHaveLength(1);
    agent.world.putNode('n4');
    expect(
      agent.wait(0).podOn('n4').metadata.annotations?.[STAMPS.templateHash],
    ).toBe('hash-of-v1');
  });

  it('keeps its canary, on its nodes and paused', () => {
    const agent = leftBehind(['v1', 'v1', 'v2']);
    const { uids, world } = agent;
    agent.patch({
      status: { canary: { replicaSet: 'agent-v2', nodes: ['n3'] } },
    });
    const conditions = [
      {
        type: 'Canary-Paused',
        status: 'True',
        reason: 'OOMKilled',
        lastTransitionTime: '2026-03-01T00:00:01Z',
      },
    ];
    world.api.patch(agent.replicaSet('v2'), {
      status: { status: 'canary', conditions },
    });
    expect(agent.wait(5 * MINUTE).uids).toEqual(uids);
    expect(agent.status).toMatchObject({
      state: 'Canary Paused',
      reason: 'OOMKilled',
      canary: { nodes: ['n3'] },
    });
    agent.act('resume').until('Up to date');
  });

  it('keeps pods with overrides until those change', () => {
    const agent = leftBehind(['v1', 'v1']);
    const { uids, world } = agent;
    const key = 'resources.extendeddaemonset.datadoghq.com/ops.agent.agent';
    const value = '{"limits":{"cpu": "1"}}';
    world.putNode('n1', { annotations: { [key]: value } });
    world.api.patch(agent.podOn('n1'), {
      metadata: {
        annotations: { [STAMPS.nodeHash]: md5Hex(`${key}=${value}`) },
      },
    });
    world.putNode('n2', { labels: { size: 'big' } });
    const setting = agent.addSetting(
      'big',
      { size: 'big' },
      { requests: { cpu: '0.1' } },
    );
    world.api.patch(agent.podOn('n2'), {
      metadata: { labels: { [ROLLOUT_LABELS.settingName]: 'big' } },
      spec: withContainer({
        resources: { requests: { cpu: '100m', memory: '1Gi' } },
      }).spec,
    });
    expect(agent.wait(MINUTE).uids).toEqual(uids);

    world.putNode('n1');
    world.api.remove(setting);
    expect(agent.wait(MINUTE).uids.filter(uid => uids.includes(uid))).toEqual(
      [],
    );
  });
});

describe('a native DaemonSet', () => {
  function running(spec: object = {}, metadata: object = {}) {
    const world = new World(nodeNames(4));
    const native = world.api.create<NativeDaemonSet>(
      {
        kind: 'DaemonSet',
        metadata: {
          name: 'agent',
          namespace: 'ops',
          annotations: { 'deprecated.daemonset.template.generation': '2' },
          ...metadata,
        },
        spec: {
          selector: { matchLabels: { app: 'agent' } },
          template: template('v1'),
          ...spec,
        },
      },
      world.now,
    )!;
    const ownerReferences = [controllerReference(NATIVE_DAEMON_SETS, native)];
    for (const name of nodeNames(4)) {
      // The last one is from before the DaemonSet's latest template.
      const generation = name === 'n4' ? '1' : '2';
      const labels = {
        'pod-template-generation': generation,
        'controller-revision-hash': `hash-${generation}`,
      };
      addPod(world, name, 'native', { ownerReferences, labels });
    }
    world.tick();
    return { world, native };
  }

  function take(
    step: RolloutAdoptionStep,
    agent: Agent,
    native: NativeDaemonSet,
  ) {
    const { api } = agent.world;
    if (step.action === 'patchDaemonSet') api.patch(native, step.patch);
    if (step.action === 'labelPods') {
      for (const { pod, patch } of podsToAdopt(native, agent.pods))
        api.patch(pod, patch);
    }
    if (step.action === 'orphanDaemonSet') api.remove(native, 'orphan');
    if (step.action === 'patchRollout') agent.patch(step.patch);
  }

  it('is adopted in steps that stop no pod, and only an outdated one is replaced', () => {
    const { world, native } = running({
      updateStrategy: { rollingUpdate: { maxUnavailable: '0%' } },
    });
    const plan = planRolloutAdoption(native);
    const [create, ...steps] = plan.applies ? plan.steps : [];
    const { spec, metadata }: any =
      create?.action === 'createRollout' && create.manifest;
    expect(spec.selector).toBeUndefined();
    const agent = new Agent(world, spec, metadata);
    const { uids } = agent;
    const seen = agent.track();
    expect(planRolloutAdoption(native, agent.object)).toMatchObject({
      steps: steps.map(({ action }) => ({ action })),
    });
    for (const step of steps) {
      expect(agent.wait(MINUTE).uids).toEqual(uids);
      take(step, agent, native);
    }
    agent.until('Up to date');
    expect(agent.nodesWith('v1')).toEqual(['n4']);
    expect(seen.fewestServing).toBe(3);
    agent.update('v2').until('Up to date');
    expect(agent.nodesWith('v2')).toEqual(nodeNames(4));
  });

  it('has the same pods marked as up to date when a broken-off move goes on', () => {
    const { world, native } = running();
    const { patch } = planRolloutAdoption(native).steps[1];
    const annotations = { 'deprecated.daemonset.template.generation': '3' };
    const marked = world.api.patch(native, {
      ...patch,
      metadata: { annotations },
    });
    const pods = world.api.list('Pod');
    expect(podsToAdopt(marked, pods)).toEqual(podsToAdopt(native, pods));
  });

  it.each([
    [{ type: 'OnDelete' }, { type: 'OnDelete' }],
    [
      { rollingUpdate: { maxSurge: '10%', maxUnavailable: 0 } },
      { rollingUpdate: { maxSurge: '10%' } },
    ],
    [
      { rollingUpdate: { maxSurge: 0, maxUnavailable: 3 } },
      { rollingUpdate: { maxUnavailable: 3 } },
    ],
  ])(
    'keeps minReadySeconds and the strategy %j',
    (updateStrategy, strategy) => {
      const { native } = running({ updateStrategy, minReadySeconds: 20 });
      expect(planRolloutAdoption(native).manifest.spec).toEqual({
        template: template('v1'),
        minReadySeconds: 20,
        strategy: { canary: {}, ...strategy },
      });
    },
  );

  it('has its pods replaced within the budget through old-daemonset alone', () => {
    const { world } = running();
    const spec = { template: template('v1'), strategy: brisk({ canary: {} }) };
    const agent = new Agent(world, spec, {
      annotations: { [KEYS.oldDaemonSet]: 'agent' },
    });
    const seen = agent.track();
    agent.until('Up to date');
    expect(agent.pods).toHaveLength(4);
    expect(seen.fewestServing).toBe(3);
  });

  it('is fought no faster than the allowance when it puts its pods back', () => {
    const { world, native } = running();
    const agent = new Agent(
      world,
      { template: template('v1') },
      { annotations: { [KEYS.oldDaemonSet]: 'agent' } },
    );
    const ownerReferences = [controllerReference(NATIVE_DAEMON_SETS, native)];
    world.watchers.push(() =>
      addPod(world, 'n1', 'native', { ownerReferences }),
    );
    agent.wait(29 * SECOND);
    expect(world.count('delete Pod')).toBe(3);
  });

  it('keeps its pods without the annotation', () => {
    const agent = new Agent(running().world, { template: template('v1') });
    expect(agent.wait(5 * MINUTE).nodesWith('native')).toHaveLength(4);
  });

  it('is refused when an operator owns it, or its name is taken', () => {
    const owner = {
      kind: 'ClusterPolicy',
      name: 'gpu',
      uid: 'x',
      controller: true,
    };
    expect(
      planRolloutAdoption(running({}, { ownerReferences: [owner] }).native),
    ).toMatchObject({
      reason: expect.stringContaining('ClusterPolicy gpu controls'),
    });
    const { world, native } = running();
    const { object } = new Agent(world, { template: template('v1') });
    expect(planRolloutAdoption(native, object)).toMatchObject({
      reason: expect.stringContaining('already exists'),
    });
  });
});
