import { meta } from '../__fixtures__/queueObjects';
import { sameJson } from './json';
import { slimNode, slimPod } from './slim';

it('keeps what a pod takes, and drops its environment and foreign annotations', () => {
  const resources = { requests: { cpu: '1' } };
  const slim = slimPod({
    metadata: meta('p', {
      managedFields: [{}],
      annotations: { 'mcad.dev/a': 'kept', 'example.test/b': 'dropped' },
    }),
    spec: {
      nodeName: 'n',
      volumes: [{ name: 'dropped' }],
      containers: [{ name: 'c', resources, env: [{ value: 'dropped' }] }],
    },
    status: { phase: 'Running', podIP: 'dropped' },
  });

  expect(slim).toMatchObject({
    metadata: { annotations: { 'mcad.dev/a': 'kept' } },
    spec: { nodeName: 'n', containers: [{ resources }] },
    status: { phase: 'Running' },
  });
  expect(JSON.stringify(slim)).not.toMatch(/dropped|managedFields/);
});

it('makes two heartbeats of a node the same', () => {
  const at = lastHeartbeatTime =>
    slimNode({
      metadata: meta('n'),
      status: {
        images: [lastHeartbeatTime],
        conditions: [{ type: 'Ready', status: 'True', lastHeartbeatTime }],
      },
    });

  expect(sameJson(at('noon'), at('later'))).toBe(true);
});
