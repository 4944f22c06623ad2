import { JOBS } from '@mcad/client';
import { APP_WRAPPERS } from '@mcad/core';
import { eventually } from '../../src';
import {
  conditions,
  failsWith,
  v1beta2Job,
  watchedJob,
} from '../__fixtures__/lifecycle';
import { gpuNodes, useMcad } from '../__fixtures__/useMcad';
import { startWebhook } from '../__fixtures__/webhook';
import { wrappedJob } from '../__fixtures__/wrappers';

const mcad = useMcad({
  nodes: gpuNodes(1, 4),
  values: {
    queue: {
      externalQueue: true,
      podSetInfosWriters: [{ kind: 'User', name: 'kueue' }],
    },
  },
});
const RESOURCE = 'appwrappers.v1beta2.workload.codeflare.dev';
const kubeconfigs = {};

const run = (user, args, object = undefined) =>
  mcad.cluster.kubectl(args, {
    kubeconfig: kubeconfigs[user],
    input: object && JSON.stringify(object),
  });

/** Sends the whole list of components back through v1beta2, as Kueue does. */
async function steer(user, name, { suspend, ...change }) {
  const { spec } = JSON.parse(
    (await run(user, ['get', RESOURCE, name, '-o', 'json'])).stdout,
  );
  const components = spec.components.map(each => ({ ...each, ...change }));
  const patch = JSON.stringify({ spec: { suspend, components } });
  return run(user, ['patch', RESOURCE, name, '--type=merge', '--patch', patch]);
}

function submitSuspended(object) {
  return mcad.submit({ ...object, spec: { ...object.spec, suspend: true } });
}

beforeAll(async () => {
  const create = words => mcad.cluster.kubectl(['create', ...words.split(' ')]);
  await create('role jobs --verb=create --resource=jobs');
  await create('rolebinding jobs --role=jobs --user=owner');
  await create(
    'rolebinding wrappers --clusterrole=mcad-submitter --user=owner --user=kueue',
  );
  for (const user of ['owner', 'kueue']) {
    kubeconfigs[user] = await mcad.cluster.kubeconfigFor({ user });
  }
  await eventually(async () => {
    expect((await run('kueue', ['auth', 'can-i', 'patch', 'aw'])).stdout).toBe(
      'yes\n',
    );
  });
});

describe('with --external-queue', () => {
  it('a user who may create no Job starts and stops one, through suspend and podSetInfos', async () => {
    const object = await submitSuspended(
      v1beta2Job('driven', { pods: 2, gpus: 1 }),
    );
    await mcad.reaches('driven', {
      phase: 'Suspended',
      componentStatus: [
        { podSets: [{ path: 'template.spec.template', replicas: 2 }] },
      ],
      ...conditions({ QuotaReserved: 'False' }),
    });
    const nodeSelector = { 'kubernetes.io/hostname': 'gpu-1' };
    const podSetInfos = [{ nodeSelector, labels: { flavor: 'a' } }];

    expect(
      await steer('kueue', 'driven', { suspend: false, podSetInfos }),
    ).toMatchObject({ code: 0 });

    await mcad.reaches('driven', {
      phase: 'Running',
      ...conditions({ QuotaReserved: 'True', PodsReady: 'True' }),
    });
    expect((await mcad.podsOf(object))[0]).toMatchObject({
      metadata: { labels: { flavor: 'a' } },
      spec: { nodeSelector },
    });
    expect(
      (await mcad.find(JOBS, 'driven')).metadata.ownerReferences,
    ).toMatchObject([{ apiVersion: 'workload.codeflare.dev/v1beta2' }]);

    expect(
      await steer('kueue', 'driven', { suspend: true, podSetInfos: undefined }),
    ).toMatchObject({ code: 0 });

    await mcad.reaches('driven', {
      phase: 'Suspended',
      resettingCount: 0,
      ...conditions({ QuotaReserved: 'False' }),
    });
    expect(await mcad.podsOf(object)).toEqual([]);
  });

  it('that user cannot change an item, and its owner cannot write podSetInfos', async () => {
    await submitSuspended(v1beta2Job('guarded'));
    const podSetInfos = [{ tolerations: [{ operator: 'Exists' }] }];
    const [{ template }] = v1beta2Job('guarded', { gpus: 4 }).spec.components;
    const born = {
      ...v1beta2Job('born'),
      spec: { components: [{ template, podSetInfos }] },
    };

    expect((await steer('kueue', 'guarded', { template })).stderr).toContain(
      'you may not create jobs',
    );
    expect((await steer('owner', 'guarded', { podSetInfos })).stderr).toContain(
      'you may not set or change podSetInfos',
    );
    expect((await run('owner', ['create', '-f', '-'], born)).stderr).toContain(
      'you may not set or change podSetInfos',
    );
    expect(
      await steer('owner', 'guarded', { suspend: true, template }),
    ).toMatchObject({ code: 0 });
  });

  it('a v1beta1 wrapper that its webhook suspends is refused, and one that its owner holds is not', async () => {
    const labels = { managed: 'yes' };
    const rule = {
      apiGroups: [APP_WRAPPERS.group],
      apiVersions: ['v1beta2'],
      resources: ['appwrappers'],
    };
    const patch = btoa(
      JSON.stringify([{ op: 'add', path: '/spec/suspend', value: true }]),
    );
    const webhook = await startWebhook(
      mcad.client,
      { mutating: true, name: 'kueue', rule, labels },
      () => ({ patchType: 'JSONPatch', patch }),
    );
    const tried = (object, more = labels) =>
      run('owner', ['create', '--dry-run=server', '-f', '-'], {
        ...object,
        metadata: { ...object.metadata, labels: more },
      });
    const NEVER = 'would never release it';

    await eventually(async () =>
      expect((await tried(wrappedJob('old'))).stderr).toContain(NEVER),
    );
    expect(
      (
        await tried(wrappedJob('old', { suspend: true }), {
          'kueue.x-k8s.io/queue-name': 'q',
        })
      ).stderr,
    ).toContain(NEVER);
    expect(await tried(wrappedJob('held', { suspend: true }))).toMatchObject({
      code: 0,
    });
    expect(await tried(v1beta2Job('new'))).toMatchObject({ code: 0 });
    webhook.close();
  });

  it('podSetInfos that contradict a template fail the wrapper', async () => {
    await submitSuspended(v1beta2Job('torn', { nodeSelector: { zone: 'a' } }));

    await steer('kueue', 'torn', {
      suspend: false,
      podSetInfos: [{ nodeSelector: { zone: 'b' } }],
    });

    await mcad.reaches('torn', {
      phase: 'Failed',
      message: expect.stringContaining(
        'nodeSelector has zone=a, and podSetInfos asks for b',
      ),
    });
  });

  it('what does not fit is started all the same, and keeps its quota through a reset', async () => {
    const settings = {
      warmupGracePeriodDuration: '7s',
      retryPausePeriodDuration: '1h',
    };
    await mcad.submit(v1beta2Job('oversized', { gpus: 99 }, settings));

    await mcad.reaches('oversized', {
      phase: 'Resetting',
      resettingCount: 1,
      ...conditions({
        QuotaReserved: 'True',
        Unhealthy: 'True/InsufficientPodsReady',
      }),
    });
  });

  it('a wrapper that has failed is not run again behind the back of that queue', async () => {
    await mcad.submit(v1beta2Job('over', failsWith(1), { retryLimit: 0 }));
    await mcad.reaches('over', { mcad: { phase: 'Finished' } });

    await mcad.patch('over', {
      metadata: { annotations: { 'mcad.dev/requeue': '1' } },
    });

    await mcad.reaches('over', {
      phase: 'Failed',
      mcad: { requeueSeen: '1', attempts: 1 },
    });
  });
});

describe('with --admit-by=quota', () => {
  beforeAll(async () => {
    await mcad.stopController();
    mcad.chartArgs = [];
    await mcad.startController({
      args: ['--admit-by=quota', '--node-wait=1h'],
    });
  });

  it('pods wait for a node past their grace, and run when it comes', async () => {
    const pod = { nodeSelector: { pool: 'scaled' } };
    await mcad.submit(watchedJob('patient', pod, { timeInSeconds: 1 }));
    await mcad.submit(wrappedJob('unwatched', pod));
    await mcad.reaches('patient', {
      pendingpodconditions: [expect.anything()],
    });
    await mcad.leaseIsRenewed(4);
    await mcad.patch('patient', {
      spec: { schedulingSpec: { requeuing: { timeInSeconds: 300 } } },
    });

    await mcad.cluster.nodes.add({
      name: 'scaled',
      labels: { pool: 'scaled' },
    });

    for (const name of ['patient', 'unwatched']) {
      expect((await mcad.runs(name)).mcad.attempts).toBe(1);
    }
  });
});
