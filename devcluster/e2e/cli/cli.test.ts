// One story on one cluster, so the tests run in this order.
import { APP_WRAPPERS, WRAPPER_FIELDS } from '@mcad/core';
import { parse } from 'yaml';
import { eventually, SIM } from '../../src';
import { roleBinding } from '../__fixtures__/roleBinding';
import { gpuNodes, useMcad } from '../__fixtures__/useMcad';
import { wrappedJob } from '../__fixtures__/wrappers';

const GAP = 'Needs 4 nvidia.com/gpu, with 1 free (3 short).';
const TAINT = { key: 'team', value: 'x', effect: 'NoSchedule' };

const mcad = useMcad({
  nodes: [...gpuNodes(1, 4), { name: 'reserved', taints: [TAINT] }],
  controller: false,
});

const run = (line: string, kubeconfig?: string) =>
  mcad.cluster.kubectl(['mcad', ...line.split(' ')], { kubeconfig });

/** What a command that succeeds prints, with its wrapping and alignment undone. */
async function shown(line: string, kubeconfig?: string) {
  const { code, stdout, stderr } = await run(line, kubeconfig);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(stdout).not.toContain('\u001b');
  return stdout.replace(/\s+/g, ' ');
}

/** A user who may read the wrappers of team-a, and nothing else. */
async function teamMember() {
  await mcad.cluster.apply(roleBinding('ada', 'mcad-viewer', 'team-a'));
  return mcad.cluster.kubeconfigFor({ user: 'ada', namespace: 'team-a' });
}

async function fillQueue() {
  await mcad.submit(wrappedJob('train', { gpus: 3 }));
  await mcad.runs('train');
  await mcad.submit(wrappedJob('urgent', { gpus: 4, priority: 9 }));
  await mcad.submit(wrappedJob('big', { gpus: 4, namespace: 'team-a' }));
  await mcad.summaryReaches({ waiting: 2 });
}

describe('kubectl mcad', () => {
  it('has help, and exits with 2 for a mistake in usage and 1 for an error', async () => {
    const [help, command, flag, context] = await Promise.all([
      shown('--help'),
      run('sattus'),
      run('list --bogus'),
      run('list --context=nowhere'),
    ]);
    expect(help).toContain('$ kubectl mcad status');
    expect(command).toMatchObject({ code: 2, stdout: '' });
    expect(flag).toMatchObject({ code: 2, stdout: '' });
    expect(context).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringMatching(/^error: .*no context "nowhere".*\n$/),
    });
  });

  it('asks whether the controller has ever run', async () => {
    expect(await shown('status')).toContain('Has the controller ever run?');
    await mcad.startController();
  });

  it('shows the queue to an admin, and to a team only its own part', async () => {
    await mcad.cluster.createNamespace('team-a');
    const ada = await teamMember();
    await fillQueue();

    const all = await shown('status -A');
    expect(all).toContain('All namespaces: 1 running, 2 waiting');
    expect(all).toMatch(/1 open node GPU █+░+ 3 of 4/);
    expect(all).toContain('1 node tainted team=x:NoSchedule');
    expect(all).toMatch(
      /● default\/train 1\/1 .* 1 default\/urgent 9 .* 2 team-a\/big 0/,
    );
    expect(all).toContain(GAP);

    const [own, forbidden, described, list, json, yaml, denied] =
      await Promise.all([
        shown('status', ada),
        shown('status -A', ada),
        shown('describe big', ada),
        shown('-nteam-a list'),
        run('status -A -ojson'),
        run('describe big -A -o=yaml'),
        run('list -A', ada),
      ]);
    expect(own).toContain('1 job of another namespace is ahead');
    expect(own).toContain(GAP);
    expect(own).not.toMatch(/urgent|train|Lease/);
    expect(forbidden).toMatch(
      /You may not list wrappers in all namespaces.* 3 of 4/,
    );
    expect(described).toMatch(
      /Position: 2 in the queue .*You may not list pods/,
    );
    expect(list).toMatch(
      /REASON big Waiting 2 0 0\/1 \w+ InsufficientResources $/,
    );
    expect(JSON.parse(json.stdout).queue.waiting).toMatchObject([
      { name: 'urgent', position: 1 },
      { name: 'big', position: 2 },
    ]);
    expect(parse(yaml.stdout)).toMatchObject({
      wrapper: { namespace: 'team-a' },
      pods: [],
    });
    expect(denied).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('forbidden'),
    });

    await mcad.submit(wrappedJob('small', { gpus: 1, namespace: 'team-a' }));
    const { mcad: record } = await mcad.runs('team-a/small');
    const [asText, asJson, withoutPods] = await Promise.all([
      shown('describe small -n team-a'),
      shown('describe small -n team-a -o json'),
      shown('describe small -o json', ada),
    ]);
    expect(record.assignment).toEqual({
      podSets: [{ nodes: [{ name: 'gpu-1', pods: 1 }] }],
    });
    expect(JSON.parse(asJson).wrapper.assignment).toEqual(record.assignment);
    expect(asText).toContain(
      'Assigned: 1 pod on gpu-1 (kube-scheduler may pick other nodes)',
    );
    expect(withoutPods).not.toContain('gpu-1');
  });

  it('has the API server select and limit what the status of a long queue reads', async () => {
    await fillQueue();
    const { phase, trouble, firstSeen } = WRAPPER_FIELDS;
    const first = async (fieldSelector: string) => {
      const options = {
        fieldSelector,
        fromCache: true,
        onePage: true,
        pageSize: 1,
      };
      return (await mcad.cluster.client.list(APP_WRAPPERS, options)).items;
    };
    await eventually(async () => {
      const waiting = await first(`${phase}=Queued`);
      expect(waiting).toMatchObject([{ metadata: { name: 'urgent' } }]);
      const seen = waiting[0].status.controllerfirsttimestamp;
      expect(await first(`${firstSeen}=${seen}`)).toEqual(waiting);
      expect(await first(`${trouble}!=`)).toEqual([]);
    });
  });

  it("describes a wrapper's pods and Events, and selects by label", async () => {
    const annotations = { [SIM.fail]: '137' };
    await mcad.submit(wrappedJob('crash', { annotations }));
    await mcad.submit(
      wrappedJob('crash', { namespace: 'team-a', suspend: true }),
    );
    await mcad.patch('team-a/crash', {
      metadata: { labels: { project: 'llm' } },
    });

    await mcad.reaches('crash', { state: 'Failed' });
    await eventually(async () =>
      expect(await shown('describe crash')).toMatch(
        /Job\/crash: Failed .* PODS .* crash-\w+ Error .* exited with code 137\. KEPT LOGS Attempt 1: .* HISTORY .* EVENTS .*Warning ItemFailed/,
      ),
    );
    const [selected, ambiguous, missing] = await Promise.all([
      shown('list -A -l project=llm'),
      run('describe crash -A'),
      run('describe nothing'),
    ]);
    expect(selected).toMatch(/REASON team-a crash On hold [^ ]+( [^ ]+){4} $/);
    expect(ambiguous).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('default, team-a'),
    });
    expect(missing).toMatchObject({
      code: 1,
      stderr:
        'error: there is no wrapper or queued job "nothing" in namespace default\n',
    });
  });

  it('follows the queue through a restart of the API server, until Ctrl-C', async () => {
    await mcad.stopController();
    const frames = mcad.cluster.spawn('frames', 'kubectl', [
      'mcad',
      'status',
      '-w',
    ]);
    const piped = mcad.cluster.spawn('piped', 'bash', [
      '-c',
      'set -o pipefail; kubectl mcad status -w -o json | { read -r first; exec <&-; echo "$first"; }',
    ]);
    await frames.waitForOutput(/nobody holds its Lease/);
    await piped.waitForOutput(/\{/);

    await mcad.cluster.stopApiServer();
    await frames.waitForOutput(/The connection is lost/);
    expect(await piped.exited).toEqual({ code: 0, signal: null });
    expect(piped.output()).toBe('{\n');

    await mcad.cluster.startApiServer();
    await eventually(() => mcad.submit(wrappedJob('later', { suspend: true })));
    await eventually(() => {
      const frame = frames.output().split('─\n').at(-1);
      expect(frame).toContain('later');
      expect(frame).not.toContain('last known state');
    });
    frames.kill('SIGINT');
    expect(await frames.exited).toEqual({ code: 0, signal: null });
  });
});
