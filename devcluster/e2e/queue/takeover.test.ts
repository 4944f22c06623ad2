import { JOBS, PODS } from '@mcad/client';
import { APP_WRAPPERS, namespacedType } from '@mcad/core';
import { controllerReference } from '@mcad/core/testing';
import { eventually } from '../../src';
import {
  conditions,
  expectGone,
  ownNodes,
  v1beta2Job,
} from '../__fixtures__/lifecycle';
import { gpuNodes, useMcad } from '../__fixtures__/useMcad';
import { configMap, job, wrappedJob, wrapper } from '../__fixtures__/wrappers';

const mcad = useMcad({
  nodes: gpuNodes(1, 4),
  controller: false,
  concurrent: true,
});
const CONFIG_MAPS = namespacedType('v1', 'ConfigMap', 'configmaps');
const NAME_LABEL = 'appwrapper.mcad.ibm.com';
const FINALIZER = 'workload.codeflare.dev/finalizer';

const V1 = { label: NAME_LABEL, status: { state: 'Running', canrun: true } };
/** What each controller leaves behind for a wrapper that runs. */
const LEFT_BY = {
  v1: V1,
  'v1-unlabelled': { ...V1, label: undefined },
  v2: {
    label: NAME_LABEL,
    unowned: true,
    finalizers: [`${FINALIZER}_dispatcher`, `${FINALIZER}_runner`],
    status: { state: 'Running', step: 'created', restarts: 1 },
  },
  b2: {
    label: 'workload.codeflare.dev/appwrapper',
    finalizers: [FINALIZER],
    status: { phase: 'Running', resettingCount: 1 },
  },
};
const pools = {};
const podsAtStart = {};

async function podsOf(name) {
  const labelSelector = `batch.kubernetes.io/job-name=${name}`;
  return (await mcad.client.list(PODS, { labelSelector })).items;
}

async function store(object, { finalizers = undefined, status }) {
  const stored = await mcad.submit({
    ...object,
    metadata: { ...object.metadata, finalizers },
  });
  return mcad.client.replaceStatus(APP_WRAPPERS, stored, status);
}

/** Does what the other controller did: one Job with a GPU, on a node that has two. */
async function leaveRunning(name, origin) {
  const left = LEFT_BY[origin];
  const pod = { gpus: 1, ...(await ownNodes(mcad, name, 1, { gpus: 2 })) };
  const item = job(name, pod);
  const items = origin === 'v2' ? [item, configMap(name)] : [item];
  const labels = left.label && { [left.label]: name };
  item.spec.template.metadata.labels = labels;
  const stored = await store(
    origin === 'b2' ? v1beta2Job(name, pod) : wrapper(name, items),
    left,
  );
  const ownerReferences = left.unowned
    ? []
    : [controllerReference(APP_WRAPPERS, stored)];
  await mcad.cluster.apply(
    items.map(each => ({ ...each, metadata: { name, ownerReferences } })),
  );
  pools[name] = pod;
  podsAtStart[name] = await eventually(async () => {
    const pods = await podsOf(name);
    expect(pods).toMatchObject([{ status: { phase: 'Running' } }]);
    return pods;
  });
}

beforeAll(async () => {
  const finished = { state: 'Deleted', queuejobstate: 'Backoff' };
  const elsewhere = v1beta2Job('elsewhere');
  elsewhere.spec.managedBy = 'kueue.x-k8s.io/multikueue';
  await Promise.all([
    ...Object.keys(LEFT_BY).flatMap(origin => [
      leaveRunning(`ends-${origin}`, origin),
      leaveRunning(`yields-${origin}`, origin),
    ]),
    leaveRunning('deleted-b2', 'b2'),
    leaveRunning('deleted-v2', 'v2'),
    store(wrappedJob('finished'), { status: finished }),
    store(v1beta2Job('half-made'), { status: { phase: 'Resuming' } }),
    store(elsewhere, LEFT_BY.b2),
  ]);
  await Promise.all(['deleted-b2', 'deleted-v2'].map(mcad.delete));
  await mcad.startController({ args: ['--preemption'] });
});

it.concurrent.each(Object.keys(LEFT_BY))(
  'what %s left runs on, counts once, and is followed to its end',
  async origin => {
    const name = `ends-${origin}`;
    const [{ metadata }] = podsAtStart[name];
    await mcad.reaches(name, { running: 1, mcad: { phase: 'Running' } });

    await mcad.submit(wrappedJob(`beside-${origin}`, pools[name]));
    await mcad.runs(`beside-${origin}`);
    await mcad.submit(wrappedJob(`behind-${origin}`, pools[name]));
    await mcad.waits(`behind-${origin}`, 'InsufficientResources');
    expect(await podsOf(name)).toMatchObject([
      { metadata: { uid: metadata.uid } },
    ]);
    expect((await mcad.get(name)).metadata.finalizers).toBeUndefined();

    // The kubelet's word that the work is done.
    await mcad.client.patch(
      PODS,
      metadata,
      { status: { phase: 'Succeeded' } },
      { subresource: 'status' },
    );
    await mcad.reaches(
      name,
      origin === 'b2'
        ? { phase: 'Succeeded', resettingCount: 1 }
        : { state: 'Completed' },
    );
    await mcad.runs(`behind-${origin}`);
  },
);

const needsTheWholeNode = name =>
  mcad.submit(
    wrappedJob(`over-${name}`, { ...pools[name], gpus: 2, priority: 9 }),
  );

it.concurrent.each(['v1', 'v1-unlabelled', 'b2'])(
  'what %s left can be preempted, and then runs as our own',
  async origin => {
    const name = `yields-${origin}`;

    await needsTheWholeNode(name);

    await mcad.runs(`over-${name}`);
    await mcad.reaches(name, {
      mcad: { phase: 'Queued' },
      ...conditions({ Preempted: 'True/Priority' }),
    });
    await mcad.delete(`over-${name}`);
    await mcad.reaches(name, { running: 1, mcad: { phase: 'Running' } });
    expect(await mcad.podsOf(await mcad.get(name))).toHaveLength(1);
  },
);

it.concurrent(
  'what v2 left is deleted only after an admin has adopted it',
  async () => {
    const name = 'yields-v2';
    const adopt = (...flags) =>
      mcad.cluster.kubectl(['mcad', 'adopt', name, ...flags]);
    await mcad.reaches(name, {
      mcad: {
        warnings: [
          expect.stringContaining(`kubectl mcad adopt ${name} -n default`),
        ],
      },
    });
    await needsTheWholeNode(name);
    await mcad.waits(`over-${name}`, 'InsufficientResources');

    expect((await adopt('--dry-run')).stdout.split('\n')).toEqual([
      `default/${name}: Job "${name}" would be adopted`,
      expect.stringContaining(`ConfigMap "${name}" skipped: no label ties it`),
      '',
    ]);
    expect(
      (await mcad.find(JOBS, name)).metadata.ownerReferences,
    ).toBeUndefined();
    expect(await adopt('--unlabelled')).toMatchObject({ code: 0, stderr: '' });

    await mcad.runs(`over-${name}`);
    await expectGone(mcad, CONFIG_MAPS, name);
    expect((await adopt()).stdout).toContain('Nothing to adopt');
  },
);

it.concurrent(
  'old finalizers keep no wrapper, and a label gets nothing deleted',
  async () => {
    await expectGone(mcad, APP_WRAPPERS, 'deleted-b2');
    await expectGone(mcad, JOBS, 'deleted-b2');
    await expectGone(mcad, APP_WRAPPERS, 'deleted-v2');

    expect(await podsOf('deleted-v2')).toMatchObject([
      { status: { phase: 'Running' } },
    ]);
  },
);

it.concurrent(
  'one that was half made starts afresh, and those that are finished or managed elsewhere stay as they are',
  async () => {
    await mcad.reaches('half-made', {
      phase: 'Running',
      running: 1,
      resettingCount: 0,
    });

    const written = (await mcad.writes()).map(({ name }) => name);
    expect(written).not.toContain('finished');
    expect(written).not.toContain('elsewhere');
  },
);
