import { ROLLOUT_LABELS } from '@mcad/core';
import { meta, podSpec } from '../__fixtures__/objects';
import { nodeMap } from './nodeMap';

const ready = (is: boolean) => [
  { type: 'Ready', status: is ? 'True' : 'False' },
];
const node = (name: string, up = true, taints: object[] = []): any => ({
  metadata: meta(`/${name}`),
  spec: { taints },
  status: { conditions: ready(up) },
});
const pod = (nodeName: string, replicaSet: string, waiting?: string): any => ({
  metadata: meta(`ops/agent-${nodeName}`, {
    labels: {
      [ROLLOUT_LABELS.daemonSet]: 'agent',
      [ROLLOUT_LABELS.replicaSet]: replicaSet,
    },
  }),
  spec: { ...podSpec(), nodeName },
  status: {
    phase: 'Running',
    conditions: ready(!waiting),
    containerStatuses: [
      {
        name: 'main',
        restartCount: 0,
        state: { waiting: waiting && { reason: waiting } },
      },
    ],
  },
});
const rollout: any = {
  metadata: meta('ops/agent'),
  spec: { template: { spec: podSpec() } },
  status: {
    activeReplicaSet: 'old',
    canary: { replicaSet: 'new', nodes: ['a'] },
    revisions: [
      { number: 1, replicaSet: 'old' },
      { number: 2, replicaSet: 'new' },
    ],
  },
};

describe('nodeMap', () => {
  it('tells nodes apart by revision and health, and leaves out those that are not for it', () => {
    const nodes = [...'abcd'].map(name => node(name));
    nodes.push(
      node('down', false),
      node('tainted', true, [{ key: 'gpu', effect: 'NoSchedule' }]),
    );
    const pods = [
      pod('a', 'new', 'CrashLoopBackOff'),
      pod('b', 'old'),
      pod('c', 'old', 'ContainerCreating'),
      pod('down', 'old'),
    ];
    const groups = nodeMap(rollout, { replicaSets: [], pods, nodes });
    expect(
      groups
        .map(
          each =>
            `${each.nodes} ${each.revision} ${each.health} ${each.canary}`,
        )
        .sort(),
    ).toEqual([
      'a 2 Failing true',
      'b 1 Ready false',
      'c 1 Starting false',
      'd undefined Missing false',
      'down 1 NodeDown false',
    ]);
  });

  it('holds 5,000 nodes in little more than their names', () => {
    const names = Array.from({ length: 5000 }, (_, index) => `node-${index}`);
    const details = {
      replicaSets: [],
      nodes: names.map(name => node(name)),
      pods: names.map(name => pod(name, 'old')),
    };
    expect(JSON.stringify(nodeMap(rollout, details)).length).toBeLessThan(
      JSON.stringify(names).length + 200,
    );
  });
});
