import { ROLLOUT_ANNOTATIONS } from '@mcad/core';
import {
  AGENT,
  inCanary,
  rolloutServer,
  type Answers,
} from './__fixtures__/rolloutServer';
import { adoptDaemonSet } from './adoptDaemonSet';

const { oldDaemonSet, frozen } = ROLLOUT_ANNOTATIONS;
const annotations = { [oldDaemonSet]: 'agent', [frozen]: 'true' };
const native = { ...inCanary(), status: {} };
const successor = (status: object) => ({
  ...inCanary({ annotations }),
  status,
});
const takenUp = successor({ activeReplicaSet: 'agent-1' });
const pod = (name: string, uid: string) => ({
  metadata: {
    namespace: 'ops',
    name,
    ownerReferences: [{ kind: 'DaemonSet', uid, controller: true }],
  },
  spec: { containers: [] },
});
const review = (allowed: boolean) => ({ status: { allowed } });

async function serve(answers: Answers) {
  const { client, writes } = await rolloutServer({
    'POST selfsubjectaccessreviews': [review(true)],
    'GET daemonsets/agent': [native],
    'PATCH daemonsets/agent': [{}],
    'DELETE daemonsets/agent': [{}],
    'PATCH extendeddaemonsets/agent': [{}],
    'GET pods': [{ items: [pod('own', 'uid-1'), pod('other', 'uid-2')] }],
    'PATCH pods/own': [404],
    ...answers,
  });
  return { client, requests: () => writes().map(({ request }) => request) };
}

describe('adoptDaemonSet', () => {
  it('changes nothing if one right is missing', async () => {
    const { client, requests } = await serve({
      'POST selfsubjectaccessreviews': [review(false), review(true)],
    });
    await expect(adoptDaemonSet(client, AGENT)).rejects.toThrow(
      /you may not \w+ \w+\. Nothing was changed/,
    );
    expect(requests()).toEqual([]);
  });

  it('leaves the DaemonSet alone until a controller has taken up its successor', async () => {
    const { client, requests } = await serve({
      'GET extendeddaemonsets/agent': [404, successor({})],
    });
    await expect(
      adoptDaemonSet(client, AGENT, { patienceMs: 0 }),
    ).rejects.toThrow('no controller has taken up');
    expect(requests()).toEqual(['PATCH extendeddaemonsets/agent']);
  });

  it('goes on after a break, past a pod that is gone', async () => {
    const { client, requests } = await serve({
      'GET extendeddaemonsets/agent': [takenUp],
    });
    await adoptDaemonSet(client, AGENT);
    expect(requests()).toEqual([
      'PATCH daemonsets/agent',
      'PATCH pods/own',
      'DELETE daemonsets/agent',
      'PATCH extendeddaemonsets/agent',
    ]);
  });

  it.each([
    ['its own freeze', takenUp, ['PATCH extendeddaemonsets/agent']],
    ['no later freeze', inCanary({ annotations }), []],
  ])('lifts %s once the DaemonSet is gone', async (_, existing, expected) => {
    const { client, requests } = await serve({
      'GET daemonsets/agent': [404],
      'GET extendeddaemonsets/agent': [existing],
    });
    await adoptDaemonSet(client, AGENT);
    expect(requests()).toEqual(expected);
  });
});
