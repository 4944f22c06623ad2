// Each agent has three nodes of its own. Only the waits that take minutes by default are shortened.
import { eventually, SIM } from '../../src';
import {
  Agent,
  holding,
  nodesThatRan,
  stopRecording,
} from '../__fixtures__/rollouts';
import { useMcad } from '../__fixtures__/useMcad';

const NAMES = ['crash', 'unready', 'unpulled', 'gpus', 'late'];
const nodes = NAMES.flatMap(pool =>
  [1, 2, 3].map(n => ({
    name: `${pool}-${n}`,
    labels: { pool },
    gpus: pool === 'late' && n === 1 ? 0 : 4,
  })),
);
const mcad = useMcad({ nodes, logs: true, concurrent: true });
afterAll(stopRecording);

const SOON = { autoFail: { maxUnreadyDuration: '3s' } };
const GPUS = { verdicts: { resources: { grace: '1s' } } };
// A run's log lasts until the restart after next, which a real kubelet puts off for 10 s.
const CRASH = {
  [SIM.crashLoop]: 'true',
  [SIM.restartPeriod]: '1s',
  [SIM.failReason]: 'OOMKilled',
};

function apply(agent, image, options = {}) {
  const command = ['sh', '-c', `echo this is ${image}; driver`];
  const spec = {
    nodeSelector: { pool: agent.name },
    containers: [{ name: 'agent', image, command }],
  };
  return agent.apply(image, { canary: {}, ...options, spec });
}

async function installed(name) {
  const agent = new Agent(mcad, name);
  await apply(agent, 'v1');
  await agent.completes({ ready: 3 });
  return { agent, history: await agent.recordPods() };
}

async function run(line) {
  const { code, stdout, stderr } = await mcad.cluster.kubectl([
    'mcad',
    ...line.split(' '),
  ]);
  return { code, said: (stdout + stderr).replace(/\s+/g, ' ') };
}

const exits = async (code, line, pattern) =>
  expect(await run(line)).toEqual({
    code,
    said: expect.stringMatching(pattern),
  });

const STOPPED = 'kept: taken down this is v2';

it.concurrent.each([
  {
    name: 'crash',
    reason: 'OOMKilled',
    canary: {},
    annotations: CRASH,
    logs: 'kept: run \\d, OOMKilled \\(exit code \\d+\\) this is v2',
  },
  {
    name: 'unready',
    reason: 'NotReadyInTime',
    canary: SOON,
    annotations: { [SIM.neverReady]: 'true' },
    logs: STOPPED,
  },
  {
    name: 'unpulled',
    reason: 'ImagePullBackOff',
    canary: SOON,
    annotations: { [SIM.imagePullError]: 'true' },
    logs: 'no log of one is kept',
  },
  {
    name: 'gpus',
    reason: 'ResourcesLost',
    canary: GPUS,
    annotations: { [SIM.loseGpus]: 'true' },
    logs: STOPPED,
  },
])(
  '$name is rolled back with $reason from its canary node, and leaves its last lines',
  async ({ name, reason, canary, annotations, logs }) => {
    const { agent, history } = await installed(name);
    await apply(agent, 'v2', { canary, annotations });
    await agent.expectStatus({ state: 'Canary Failed', reason, upToDate: 0 });
    await agent.expectImages('v1', 'v1', 'v1');
    expect(nodesThatRan(history, 'v2')).toEqual([`${name}-1`]);
    await eventually(() => exits(0, `canary logs ${name}`, logs));
    expect(JSON.stringify((await agent.get()).status)).not.toContain('this is');
  },
);

it.concurrent(
  'one that takes GPUs away only after its promotion is stopped within the budget, and undone',
  async () => {
    const { agent, history } = await installed('late');
    const update = agent.manifest('v2');
    await agent.patch({ spec: { strategy: { reconcileFrequency: '1s' } } });
    const nodeSelector = {
      matchLabels: { 'kubernetes.io/hostname': 'late-1' },
    };
    await agent.patch({
      spec: {
        strategy: { canary: { duration: '0s', nodeSelector, ...GPUS } },
        template: {
          metadata: { annotations: { [SIM.loseGpus]: 'true' } },
          spec: { containers: update.spec.template.spec.containers },
        },
      },
    });
    await agent.expectStatus({
      ...holding('Stalled', { reason: 'UpdateFailed' }),
      damagedNodes: [{ node: 'late-2' }],
    });
    const LOSS = 'late-2 offers 0 nvidia.com/gpu, and offered 4';
    await Promise.all([
      exits(
        3,
        'canary status late',
        `Update failed .*${LOSS}.* canary undo late`,
      ),
      exits(3, 'doctor', `Devices .*${LOSS}`),
      eventually(() =>
        exits(0, 'status', 'Devices have vanished .* nvidia.com/gpu on'),
      ),
      exits(
        0,
        'canary undo late --dry-run',
        'Would go back to revision 1 .* 2 nodes with no canary',
      ),
      exits(
        0,
        'canary logs late --node late-3',
        'on late-3, revision 1: Running this is v1',
      ),
      exits(
        1,
        'canary logs late -c typo',
        'no container "typo". There are: agent',
      ),
    ]);
    expect(nodesThatRan(history, 'v2')).toEqual(['late-1', 'late-2']);

    await exits(0, 'canary undo late', 'Started going back to revision 1');
    await agent.completes({ upToDate: 3 });
    await agent.expectImages('v1', 'v1', 'v1');
    await Promise.all([
      exits(
        0,
        'canary history late',
        '2 failed .* ResourcesLost: .* 3 active 3/3',
      ),
      exits(1, 'canary undo late', 'revision 2 failed'),
    ]);

    const follower = mcad.cluster.spawn(
      'follow',
      'kubectl',
      'mcad canary logs late --node late-1 -f'.split(' '),
    );
    await follower.waitForOutput(/this is v1/);
    const uids = await agent.uids();
    await exits(0, 'canary restart late', 'Started a restart of revision 3');
    await agent.completes();
    expect((await agent.uids()).filter(uid => uids.includes(uid))).toEqual([]);
    await follower.waitForOutput(/this is v1[^]*this is v1/);
    follower.kill('SIGINT');
  },
);
