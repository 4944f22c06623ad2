import { Agent, installed } from '../__fixtures__/Agent';
import {
  HOUR,
  MINUTE,
  node,
  nodeNames,
  SECOND,
  template,
} from '../__fixtures__/manifests';
import { World } from '../__fixtures__/World';
import { STAMPS } from '../api/names';
import { decideRolloutSettings } from './settings';

const ANNOTATION = 'resources.extendeddaemonset.datadoghq.com/ops.agent.agent';
const BIG = { size: 'big' };

const resourcesOn = (agent: Agent, name: string) =>
  agent.podOn(name).spec.containers[0]?.resources;

describe('a pod', () => {
  it('is the whole template, pinned to its node in every term', () => {
    const inZone = (zone: string) => ({
      matchExpressions: [{ key: 'zone', operator: 'In', values: [zone] }],
    });
    const notThere = {
      key: 'metadata.name',
      operator: 'NotIn',
      values: ['n9'],
    };
    const required = (nodeSelectorTerms: object[]) => ({
      nodeAffinity: {
        requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms },
      },
    });
    const spec = {
      ...template('v1').spec,
      futureField: { kept: true },
      tolerations: [{ key: 'own', operator: 'Exists' }],
      affinity: required([inZone('a'), { matchFields: [notThere] }]),
    };
    const metadata = {
      name: 'ignored',
      namespace: 'kube-system',
      labels: { app: 'x' },
    };
    const agent = new Agent(new World(['n1']), {
      template: { metadata, spec },
    }).wait(0);
    const replicaSet = agent.replicaSet('v1');
    const matchFields = [
      { key: 'metadata.name', operator: 'In', values: ['n1'] },
    ];

    const pod = agent.podOn('n1');
    expect(pod.spec).toMatchObject({
      futureField: { kept: true },
      affinity: required([{ ...inZone('a'), matchFields }, { matchFields }]),
    });
    expect(pod.metadata).toMatchObject({
      namespace: 'ops',
      labels: {
        app: 'x',
        'extendeddaemonset.datadoghq.com/name': 'agent',
        'extendeddaemonsetreplicaset.datadoghq.com/name':
          replicaSet.metadata.name,
      },
      annotations: {
        'extendeddaemonset.datadoghq.com/templatehash':
          replicaSet.spec.templateGeneration,
        'cluster-autoscaler.kubernetes.io/daemonset-pod': 'true',
      },
      ownerReferences: [
        {
          uid: replicaSet.metadata.uid,
          controller: true,
          blockOwnerDeletion: true,
        },
        { uid: agent.object.metadata.uid, controller: false },
      ],
    });
  });

  it.each([
    [false, []],
    [true, ['network-unavailable:NoSchedule']],
  ])(
    "has the DaemonSet controller's tolerations (hostNetwork: %s)",
    (hostNetwork, more) => {
      const tolerations = [
        { key: 'node.kubernetes.io/own', effect: 'NoExecute' },
      ];
      const agent = installed(1, {}, { hostNetwork, tolerations });
      expect(
        agent
          .podOn('n1')
          .spec.tolerations.filter(({ key }) => key.startsWith('node.'))
          .map(({ key, effect }) => `${key.split('/')[1]}:${effect}`),
      ).toEqual([
        'own:NoExecute',
        'not-ready:NoExecute',
        'unreachable:NoExecute',
        'disk-pressure:NoSchedule',
        'memory-pressure:NoSchedule',
        'pid-pressure:NoSchedule',
        'unschedulable:NoSchedule',
        ...more,
      ]);
    },
  );

  it('stays on a node whose network fails, though it does not tolerate that', () => {
    const agent = installed(2);
    const { uids } = agent;
    const key = 'node.kubernetes.io/network-unavailable';
    agent.world.putNode('n1', { taints: [{ key, effect: 'NoSchedule' }] });
    expect(agent.wait(MINUTE).uids).toEqual(uids);
  });

  it("carries DataDog's hash of its node's annotations", () => {
    const world = new World([]);
    const annotations = {
      'resources.extendeddaemonset.datadoghq.com/bar.foo.daemons':
        '{"limits":{"cpu": "1"}}',
    };
    world.putNode('n1', { annotations });
    const agent = new Agent(
      world,
      { template: template('v1') },
      { namespace: 'bar', name: 'foo' },
    );
    expect(
      agent.wait(0).podOn('n1').metadata.annotations?.[STAMPS.nodeHash],
    ).toBe('bc9eacb89b7a44531492e87a37922dc3');
  });
});

describe('resources per node', () => {
  const limits = { memory: '1Gi' };
  const withLimits = () => {
    const containers = [{ name: 'agent', image: 'v1', resources: { limits } }];
    const agent = installed(3, {}, { containers });
    agent.world.putNode('n2', { labels: BIG });
    return agent;
  };

  it("come from a Setting, which replaces the template's whole until it is deleted", () => {
    const agent = withLimits();
    const requests = { cpu: '0.1', memory: '20M' };
    const setting = agent.addSetting('big', BIG, { requests });
    agent.until('Up to date');
    expect(nodeNames(3).map(name => resourcesOn(agent, name))).toEqual([
      { limits },
      { requests },
      { limits },
    ]);
    expect(agent.podOn('n2').metadata.labels).toMatchObject({
      'extendeddaemonsetsetting.datadoghq.com/name': 'big',
      'extendeddaemonsetsetting.datadoghq.com/namespace': 'ops',
    });
    agent.world.api.remove(setting);
    expect(resourcesOn(agent.wait(MINUTE), 'n2')).toEqual({ limits });
  });

  it("come from the node's annotation before a Setting, with one restart", () => {
    const agent = withLimits();
    agent.addSetting('big', BIG, { requests: { cpu: 1 } });
    agent.world.putNode('n2', {
      labels: BIG,
      annotations: { [ANNOTATION]: '{"requests":{"cpu":"2"}}' },
    });
    expect(resourcesOn(agent.wait(HOUR), 'n2')).toEqual({
      requests: { cpu: '2' },
    });
    expect(agent.world.count('delete Pod')).toBe(1);
  });

  it.each([
    ['is not JSON', '{'],
    ['holds no quantity', '{"limits":{"cpu":"lots"}}'],
    ['only spells the same differently', '{"limits": {"memory": "1024Mi"}}'],
  ])('restart nothing for an annotation that %s', (_, value) => {
    const agent = withLimits();
    agent.world.putNode('n2', { annotations: { [ANNOTATION]: value } });
    expect(agent.wait(MINUTE).world.count('delete Pod')).toBe(0);
  });

  it('change within the budget', () => {
    const agent = installed(4);
    const seen = agent.track();
    agent.addSetting('all', {}, { requests: { cpu: 1 } });
    agent.until('Up to date');
    expect([agent.world.count('delete Pod'), seen.fewestServing]).toEqual([
      4, 3,
    ]);
  });

  it('stay as they are while a Setting has a typo', () => {
    const agent = withLimits();
    const setting = agent.addSetting('big', BIG, { requests: { cpu: 1 } });
    const { uids } = agent.wait(MINUTE);
    const containers = [
      { name: 'agent', resources: { requests: { cpu: '2 cores' } } },
    ];
    const broken = agent.world.api.patch(setting, { spec: { containers } });
    expect(agent.wait(MINUTE).uids).toEqual(uids);
    expect(decideRolloutSettings([broken], [])[0]?.status).toMatchObject({
      status: 'error',
      error: expect.stringContaining(
        'spec.containers[0].resources.requests.cpu',
      ),
    });
  });
});

describe('Settings that overlap', () => {
  function overlapping() {
    const agent = installed(2);
    agent.world.putNode('n2', { labels: BIG });
    const older = agent.addSetting('older', {}, { requests: { cpu: 1 } });
    const newer = agent
      .wait(SECOND)
      .addSetting('newer', BIG, { requests: { cpu: 2 } });
    const other = agent
      .wait(SECOND)
      .addSetting('other', {}, { requests: { cpu: 3 } }, 'another-agent');
    return { agent, settings: [older, newer, other] };
  }

  it('are settled node by node, for each ExtendedDaemonSet', () => {
    const { agent } = overlapping();
    agent.until('Up to date');
    expect(
      nodeNames(2).map(name => resourcesOn(agent, name)?.requests?.cpu),
    ).toEqual([1, 2]);
  });

  it('report the conflict only while a node has both, and only once', () => {
    const { settings } = overlapping();
    const nodes = [node('n1'), node('n2', { labels: BIG })];
    const written = decideRolloutSettings(settings, nodes).map(
      ({ setting, status }) => ({ ...setting, status }),
    );
    expect(
      written.map(({ metadata, status }) => [
        metadata.name,
        status.error ?? status.status,
      ]),
    ).toEqual([
      ['newer', 'valid'],
      ['older', 'conflict with another ExtendedDaemonsetSetting: newer'],
      ['other', 'valid'],
    ]);
    expect(decideRolloutSettings(written, nodes)).toEqual([]);
    expect(decideRolloutSettings(written, [node('n1')])).toMatchObject([
      { setting: { metadata: { name: 'older' } }, status: { status: 'valid' } },
    ]);
  });
});
