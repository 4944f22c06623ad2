// One story on one cluster, so the tests run in this order. The canaries are manual, so every
// state that a test looks at lasts until the test ends it.
import { NATIVE_DAEMON_SETS } from '@mcad/client';
import { parse } from 'yaml';
import { eventually, SIM } from '../../src';
import {
  Agent,
  agentNodes,
  agentTemplate,
  isReady,
  MANUAL,
} from '../__fixtures__/rollouts';
import { useMcad } from '../__fixtures__/useMcad';

const RBAC = 'rbac.authorization.k8s.io';
const REVISION = String.raw`revision \d+ \(agent-\w+\)`;

const mcad = useMcad({ nodes: agentNodes(3) });
const agent = new Agent(mcad, 'agent');

const update = (image: string, annotations?: Record<string, string>) =>
  agent.apply(image, { canary: MANUAL, annotations });

/** A command's exit code and output, with wrapping and alignment undone. */
async function canary(line: string, kubeconfig?: string) {
  const args = ['mcad', 'canary', ...line.split(' ')];
  const result = await mcad.cluster.kubectl(args, { kubeconfig });
  expect(result.stdout + result.stderr).not.toContain('\u001b');
  return { ...result, text: result.stdout.replace(/\s+/g, ' ') };
}

async function expectExit(
  code: number,
  line: string,
  pattern: string,
  kubeconfig?: string,
) {
  const result = await canary(line, kubeconfig);
  expect({
    line,
    code: result.code,
    said: result.text + result.stderr,
  }).toEqual({ line, code, said: expect.stringMatching(pattern) });
}

const succeeds = (line: string, pattern: string, kubeconfig?: string) =>
  expectExit(0, line, pattern, kubeconfig);

const awaitsPromotion = () =>
  agent.expectStatus({
    conditions: expect.arrayContaining([
      expect.objectContaining({ reason: 'AwaitingPromotion' }),
    ]),
  });

function spawnStatus(name: string, flag: string, kubeconfig?: string) {
  return mcad.cluster.spawn(name, 'kubectl', [
    ...['mcad', 'canary', 'status', 'agent', flag],
    ...(kubeconfig ? [`--kubeconfig=${kubeconfig}`] : []),
  ]);
}

/** A user who may get and patch ExtendedDaemonSets, and nothing else. */
async function onCallUser() {
  const metadata = { name: 'on-call', namespace: 'default' };
  const rule = {
    apiGroups: ['datadoghq.com'],
    resources: ['extendeddaemonsets'],
    verbs: ['get', 'patch'],
  };
  await mcad.cluster.apply([
    { apiVersion: `${RBAC}/v1`, kind: 'Role', metadata, rules: [rule] },
    {
      apiVersion: `${RBAC}/v1`,
      kind: 'RoleBinding',
      metadata,
      roleRef: { apiGroup: RBAC, kind: 'Role', name: 'on-call' },
      subjects: [{ kind: 'User', name: 'grace' }],
    },
  ]);
  const kubeconfig = await mcad.cluster.kubeconfigFor({ user: 'grace' });
  await eventually(() => succeeds('status agent', 'agent', kubeconfig));
  return kubeconfig;
}

describe('kubectl mcad canary', () => {
  let grace: string;

  it('waits for a first install, and says what does not apply', async () => {
    await update('agent:1');
    await succeeds('status agent --wait', '✓ Up to date: 3 of 3 nodes ready');
    grace = await onCallUser();

    await Promise.all([
      succeeds('-A list', 'default agent Up to date 3/3 1 - - '),
      expectExit(1, 'promote agent', 'no canary is running: revision 1'),
      expectExit(1, 'undo agent', 'there is no earlier revision'),
      expectExit(1, 'status other', 'no ExtendedDaemonSet "other"'),
      expectExit(2, 'status agent --wait --timeout soon', 'is a duration'),
    ]);
  });

  it('shows a canary, and times out while it waits for a person', async () => {
    await update('agent:2');
    await awaitsPromotion();

    const [overview, json, yaml] = await Promise.all([
      mcad.cluster.kubectl(['mcad', 'status', '-ojson']),
      canary('pods agent --select canary -o json'),
      canary('status agent -A -o yaml'),
      succeeds(
        'status agent',
        'Awaiting promotion .* 2 canary .* agent:2 1 active .* agent:1 .*nodeHealth Passing .*CANARY NODE .* node-. agent-\\w+ 2 Running 1/1 0',
      ),
      succeeds('pods agent', '2 \\(canary\\) Running 1/1'),
      succeeds('diff agent', '- - image: agent:1 \\+ - image: agent:2'),
      expectExit(4, 'status agent --wait --timeout 1s', 'not done within 1s'),
    ]);
    expect(JSON.parse(overview.stdout).rollouts).toMatchObject([
      { name: 'agent', state: 'Awaiting promotion' },
    ]);
    expect(JSON.parse(json.stdout).items).toMatchObject([{ revision: 2 }]);
    expect(parse(yaml.stdout).rollout).toMatchObject({ latestRevision: 2 });
  });

  it('lets a user who may only get and patch see it and steer it', async () => {
    const steer = (action: string, pattern: string) =>
      succeeds(`${action} agent`, pattern, grace);

    await steer('pause', `Paused the canary of ${REVISION}`);
    await agent.expectStatus({ state: 'Canary Paused' });
    await Promise.all([
      steer('pause', `Nothing to do: ${REVISION} is already paused`),
      steer('status', 'Canary paused .* may not list pods .* NODE node-. $'),
      expectExit(1, 'promote agent --revision 1', 'is 2, and not 1', grace),
    ]);
    await steer('resume', `Resumed the canary of ${REVISION}`);
    await steer('freeze', `Froze the roll-out at ${REVISION}`);
    await steer('unfreeze', `Unfroze the roll-out at ${REVISION}`);
    await steer('fail', `Failed the canary of ${REVISION}`);
    await expectExit(3, 'status agent --wait', 'Failed on request', grace);
    await steer('retry', `Retried ${REVISION}`);
    await awaitsPromotion();
  });

  it('waits and watches through a restart of the API server', async () => {
    const gates = [
      spawnStatus('gate', '--wait'),
      spawnStatus('polling-gate', '--wait', grace),
    ];
    const watch = spawnStatus('watch', '--watch');
    const interrupted = spawnStatus('interrupted', '--wait');
    const allSay = (pattern: RegExp) =>
      Promise.all([...gates, watch].map(each => each.waitForOutput(pattern)));
    await allSay(/Awaiting promotion/);
    await interrupted.waitForOutput(/Awaiting promotion/);
    interrupted.kill('SIGTERM');
    expect(await interrupted.exited).toEqual({ code: null, signal: 'SIGTERM' });

    // A leader that cannot renew its Lease exits, which would depend on the outage's length.
    await mcad.stopController();
    await mcad.cluster.stopApiServer();
    await allSay(/The server cannot be read/);
    await mcad.cluster.startApiServer();
    await mcad.startController();
    await eventually(() => succeeds('promote agent', REVISION, grace));

    await allSay(/Up to date/);
    watch.kill('SIGINT');
    for (const each of [...gates, watch]) {
      expect(await each.exited).toEqual({ code: 0, signal: null });
    }
    await agent.expectImages('agent:2', 'agent:2', 'agent:2');
  });

  it('takes no verdict from a stale status, and exits with 3 for a bad canary', async () => {
    await mcad.stopController();
    await update('agent:bad', {
      [SIM.crashLoop]: 'true',
      [SIM.restartPeriod]: '100ms',
    });
    const gate = spawnStatus('stale-gate', '--wait', grace);
    await gate.waitForOutput(/The controller seems to be down/);
    await mcad.startController();

    expect(await gate.exited).toEqual({ code: 3, signal: null });
    await Promise.all([
      expectExit(3, 'status agent', 'Canary failed .* restarted more often'),
      expectExit(1, 'resume agent', 'has failed; retry it'),
      succeeds('history agent', '3 active .* 4 failed .* agent:bad Error: Pod'),
    ]);
  });

  it('goes back to the active revision, and to an earlier one', async () => {
    await succeeds('undo agent', 'Started going back to revision 3');
    await succeeds('status agent --wait -o json', '"verdict": "done"');
    await succeeds('undo agent --to-revision 1', 'revision 1 .* no canary');
    await succeeds('status agent --wait', 'ready with revision 6');
    await agent.expectImages('agent:1', 'agent:1', 'agent:1');
  });

  it('adopts a DaemonSet, once the rights are checked', async () => {
    const logs = new Agent(mcad, 'logs');
    const labels = { app: 'logs' };
    await mcad.cluster.apply({
      apiVersion: 'apps/v1',
      kind: 'DaemonSet',
      metadata: logs.ref,
      spec: {
        selector: { matchLabels: labels },
        template: { ...agentTemplate('logs:1'), metadata: { labels } },
      },
    });
    await eventually(async () =>
      expect(await mcad.find(NATIVE_DAEMON_SETS, 'logs')).toMatchObject({
        status: { numberReady: 3 },
      }),
    );

    await Promise.all([
      expectExit(1, 'adopt logs', 'may not get daemonsets.*Nothing was', grace),
      succeeds('adopt logs --dry-run', '1. Create ExtendedDaemonSet logs'),
    ]);
    await expect(logs.get()).rejects.toMatchObject({ kind: 'NotFound' });

    await succeeds('adopt logs', '✓ Unfreeze .* Adopted');
    await eventually(async () => {
      expect(await mcad.find(NATIVE_DAEMON_SETS, 'logs')).toBeUndefined();
      expect((await logs.pods()).filter(isReady)).toHaveLength(3);
    });
    // With old-daemonset still set, a DaemonSet that came back would lose its pods in a loop.
    expect((await logs.get()).metadata.annotations).toEqual({
      'mcad.dev/adopted-from': 'logs',
      'kubectl.kubernetes.io/last-applied-configuration': expect.any(String),
    });
    await succeeds('adopt logs', 'already adopted');
  });
});
