import { spawnSync } from 'node:child_process';
import { LEASES } from '@mcad/client';
import { eventually, SIM, spawnController, startController } from '../../src';
import { gpuNodes, INSTALL_YAML, useMcad } from '../__fixtures__/useMcad';
import { deployment, job, wrappedJob, wrapper } from '../__fixtures__/wrappers';

const QUICK_LEASE = { args: ['--leader-elect-lease-duration=4s'] };
const mcad = useMcad({ nodes: gpuNodes(1, 4), controller: QUICK_LEASE });

const scrape = async (controller = mcad.controller) =>
  (await fetch(controller.metricsUrl)).text();

/** Each sample's value by its name and labels. */
async function samples(controller = mcad.controller) {
  const lines = (await scrape(controller)).matchAll(/^([^#\s].*) (\S+)$/gm);
  return Object.fromEntries([...lines].map(([, key, value]) => [key, +value]));
}

const series = counts =>
  Object.fromEntries(
    Object.entries({
      ...{ Completed: 0, Deleted: 0, Failed: 0, Pending: 0, Running: 0 },
      ...{ RunningHoldCompletion: 0, ...counts },
    }).map(([state, n]) => [`mcad_appwrappers_count{state="${state}"}`, n]),
  );

const expectMetrics = (expected, controller = mcad.controller) =>
  eventually(async () =>
    expect(await samples(controller)).toMatchObject(expected),
  );

describe('metrics', () => {
  it('has all six series from the start, and is healthy and ready', async () => {
    await expectMetrics({ ...series({}), mcad_cache_stale: 0, mcad_leader: 1 });

    expect(await scrape()).toContain(
      '# HELP mcad_appwrappers_count AppWrappers count per state\n',
    );
    for (const path of ['/healthz', '/readyz']) {
      expect((await fetch(mcad.controller.healthUrl + path)).status).toBe(200);
    }
  });

  it('follows the wrappers, passes promtool, and outlives the API server', async () => {
    const done = { generictemplate: job('held', { seconds: 0 }) };
    await mcad.submit(wrappedJob('completed', { seconds: 0 }));
    await mcad.submit(
      wrappedJob('failed', { annotations: { [SIM.fail]: '1' } }),
    );
    await mcad.submit(wrappedJob('running', { gpus: 4 }));
    await mcad.submit(wrappedJob('pending-1', { gpus: 4 }));
    await mcad.submit(wrappedJob('pending-2', { gpus: 4 }));
    await mcad.submit(wrapper('holding', [done, deployment('server')]));
    // Only other controllers of this API write that state.
    const elsewhere = { managedBy: 'example.test/other' };
    await mcad.submit(wrapper('deleted', [job('deleted')], elsewhere));
    await mcad.cluster.kubectl([
      ...['patch', 'aw', 'deleted', '--subresource=status', '--type=merge'],
      ...['--patch', '{"status":{"state":"Deleted"}}'],
    ]);
    const counts = series({
      ...{ Completed: 1, Deleted: 1, Failed: 1, Pending: 2, Running: 1 },
      RunningHoldCompletion: 1,
    });
    await expectMetrics({
      ...counts,
      'mcad_allocatable_capacity{resource="nvidia.com/gpu",taints=""}': 4,
      'mcad_allocatable_capacity{resource="cpu",taints=""}': 8,
      'mcad_api_requests_total{verb="create",resource="jobs",outcome="ok"}': 4,
      mcad_queue_wait_seconds_count: 4,
    });
    expect(
      (await samples()).mcad_queue_pass_duration_seconds_count,
    ).toBeGreaterThan(0);
    const lint = spawnSync('promtool', ['check', 'metrics'], {
      input: await scrape(),
      encoding: 'utf8',
    });
    expect(lint).toMatchObject({ status: 0, stderr: '' });

    await mcad.cluster.stopApiServer();
    await expectMetrics({ mcad_cache_stale: 1, mcad_leader: 0 });
    expect(await samples()).toMatchObject(counts);
    expect((await fetch(`${mcad.controller.healthUrl}/healthz`)).status).toBe(
      200,
    );

    await mcad.cluster.startApiServer();
    await expectMetrics({ ...counts, mcad_cache_stale: 0, mcad_leader: 1 });
    await mcad.delete('running');
    await mcad.runs('pending-1');
  });
});

describe('leader election', () => {
  const leaseHolder = async () =>
    (await mcad.find(LEASES, 'mcad-system/mcad-controller')).spec
      .holderIdentity;

  it('keeps a ready standby from writing, and hands over on SIGTERM', async () => {
    await expectMetrics({ mcad_leader: 1 });
    const standby = await startController(mcad.cluster, QUICK_LEASE);
    expect((await fetch(`${standby.healthUrl}/readyz`)).status).toBe(200);
    await mcad.submit(wrappedJob('before'));
    await mcad.runs('before');
    await expectMetrics({ ...series({ Running: 1 }), mcad_leader: 0 }, standby);
    expect(await scrape(standby)).not.toMatch(/verb="(patch|update|delete)"/);

    expect(await mcad.stopController()).toEqual({ code: 0, signal: null });

    mcad.controller = standby;
    await mcad.submit(wrappedJob('after'));
    expect((await mcad.runs('after')).mcad.attempts).toBe(1);
  });

  it('replaces a frozen leader, which writes nothing when it thaws', async () => {
    await expectMetrics({ mcad_leader: 1 });
    const frozen = mcad.controller;
    const successor = await mcad.startController(QUICK_LEASE);
    const writesOfFrozen = async () =>
      (await scrape(frozen)).match(
        /^mcad_api_requests_total.*(appwrappers\/status|"create",resource="jobs").*/gm,
      );
    const before = await writesOfFrozen();

    frozen.process.kill('SIGSTOP');
    await mcad.submit(wrappedJob('meanwhile'));
    await mcad.runs('meanwhile');
    frozen.process.kill('SIGCONT');

    await frozen.process.waitForOutput(/standing by/);
    await expectMetrics({ ...series({ Running: 1 }), mcad_leader: 0 }, frozen);
    expect(await writesOfFrozen()).toEqual(before);
    await expectMetrics({ mcad_leader: 1 }, successor);
    frozen.process.kill();
    await frozen.process.exited;
  });

  it('releases the Lease on SIGTERM, and logs only JSON', async () => {
    expect(await leaseHolder()).not.toBe('');

    expect(await mcad.stopController()).toEqual({ code: 0, signal: null });

    expect(await leaseHolder()).toBe('');
    const lines = mcad.controller.process.output().trim().split('\n');
    expect(lines.map(line => JSON.parse(line)).at(-1)).toMatchObject({
      level: 'info',
      msg: 'stopped',
    });
  });
});

describe('at start', () => {
  const refusal = async (options = {}) => {
    const process = await spawnController(mcad.cluster, options);
    expect(await process.exited).toEqual({ code: 1, signal: null });
    return JSON.parse(process.output().trim().split('\n').at(-1)).msg;
  };

  it('names the rights that it lacks', async () => {
    const kubeconfig = await mcad.cluster.kubeconfigFor({ user: 'powerless' });

    const message = await refusal({ kubeconfig });

    expect(message).toContain(
      'may not patch appwrappers/status (workload.codeflare.dev)',
    );
    expect(message).toContain('may not watch nodes');
  });

  it('says when the namespace of its Lease does not exist', async () => {
    const process = await spawnController(mcad.cluster, {
      kubeconfig: mcad.cluster.kubeconfig,
      args: ['--leader-elect-resource-namespace=nowhere'],
    });

    const [line] = await process.waitForOutput(/.*nowhere.*/);

    expect(line).toContain('--leader-elect-resource-namespace');
    process.kill();
    await process.exited;
  });

  it('names a CRD without its status subresource, and one that is missing', async () => {
    await mcad.cluster.kubectl([
      ...['patch', 'crd', 'appwrappers.workload.codeflare.dev', '--type=json'],
      ...[
        '--patch',
        '[{"op":"remove","path":"/spec/versions/0/subresources"}]',
      ],
    ]);
    const crds = ['crd/queuestatuses.mcad.dev', 'crd/keptlogs.mcad.dev'];
    await mcad.cluster.kubectl(['label', ...crds, 'mcad.dev/keep-']);
    await mcad.cluster.kubectl(['delete', ...crds]);
    await eventually(async () => {
      const { resources } = await mcad.client.request({
        method: 'GET',
        path: '/apis/workload.codeflare.dev/v1beta1',
      });
      expect(resources).toHaveLength(1);
    });

    const message = await refusal();

    expect(message).toContain(
      'the CRD appwrappers.workload.codeflare.dev has no status subresource',
    );
    expect(message).toContain('the CRD queuestatuses.mcad.dev is missing');
    expect(message).toContain('the CRD keptlogs.mcad.dev is missing');
    await mcad.cluster.kubectl([
      ...['apply', '--server-side', '--force-conflicts'],
      ...['--filename', INSTALL_YAML],
    ]);
  });

  it('says that it has no configuration, and guesses no address', async () => {
    const process = mcad.cluster.spawn('unconfigured', 'mcad-controller', [], {
      env: {
        KUBECONFIG: '',
        HOME: mcad.cluster.directory,
        KUBERNETES_SERVICE_HOST: '',
        MCAD_METRICS_BIND_ADDRESS: '0',
        MCAD_HEALTH_PROBE_BIND_ADDRESS: '0',
      },
    });

    expect((await process.exited).code).toBe(1);
    expect(process.output()).toMatch(/cannot start: .*kubeconfig/i);
  });
});
