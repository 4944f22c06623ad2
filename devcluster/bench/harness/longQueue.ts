// Fills a real cluster: full nodes, a leaf of quota for every ten of them, and a long queue.
import { createHash, randomUUID } from 'node:crypto';
import { NAMESPACES } from '@mcad/client';
import { APP_WRAPPERS, QUEUE_STATUSES } from '@mcad/core';
import { flatTree } from '../../e2e/__fixtures__/quotas';
import { wrappedJob } from '../../e2e/__fixtures__/wrappers';
import { follow, indexes, inParallel } from '../../e2e/faults/__fixtures__/rig';
import { callEtcd, encode } from '../../e2e/upgrade/__fixtures__/recording';
import { startController } from '../../src';
import { placeOf, seeded, WISHES } from './fullCluster';
import { expecting } from './Submitter';
import { untilCount } from './untilCount';

export const CONTROLLER = { args: ['--preemption'] };
export const PATIENCE = { timeoutMs: 600_000 };
/** Of the waiting jobs, one in this many is submitted. The others are its copies. */
const COPIES = 25;
const PODS_OF_A_RUNNING_JOB = 5;
export const NODES_OF_A_TEAM = 10;
/** Running jobs then fill each flavor exactly. */
const NODES_OF_A_RACK = 20;
const PUTS_AT_ONCE = 100;

const pick = seeded(7);
const teamsOf = ({ nodes }) => Math.ceil(nodes / NODES_OF_A_TEAM);

/** The first team has a fifth of the queue, and none outranks a running job. */
export function waitingJob(size, name: string, index: number) {
  const gpus = pick([1, 2, 4, 8]);
  const team = index % 5 ? pick(indexes(teamsOf(size))) : 0;
  const object = wrappedJob(name, {
    namespace: `team-${team}`,
    priority: pick([0, 1, 2, 3, 4]),
    pods: pick([1, 2, 4, 16]),
    cpu: `${gpus * pick([2, 4, 8])}`,
    gpus,
  });
  const annotations = WISHES[Math.log2(gpus)];
  const metadata = { ...object.metadata, annotations };
  return expecting(3600 * pick([1, 2, 8]), { ...object, metadata });
}

const runningJob = (size, index: number) =>
  expecting(
    7200 + index,
    wrappedJob(`running-${index}`, {
      namespace: `team-${index % teamsOf(size)}`,
      priority: 5,
      pods: PODS_OF_A_RUNNING_JOB,
      gpus: 8,
    }),
  );

async function addTeams(cluster, size) {
  const names = indexes(teamsOf(size)).map(team => `team-${team}`);
  await inParallel(names, name =>
    cluster.client.create(NAMESPACES, undefined, { metadata: { name } }),
  );
  const gpus = 8 * NODES_OF_A_TEAM;
  const leaves = names.map(name => [name, { gpus, namespaces: [name] }]);
  await cluster.apply(flatTree(8 * size.nodes, Object.fromEntries(leaves)));
}

const submit = ({ client }, objects) =>
  inParallel(objects, object => client.create(APP_WRAPPERS, undefined, object));

export const summaryOf = async ({ client }) =>
  (await client.get(QUEUE_STATUSES, { name: 'default' })).status;

/** A copy has a name, a UID, times and a digest of its own. */
function copyOf(original, number: number) {
  const { name, uid, namespace } = original.metadata;
  const [own, micros] = [`${name}-${number}`, `${number}`.padStart(6, '0')];
  const renamed = JSON.stringify(original)
    .replace(/"resourceVersion":"\d+",/, '')
    .replaceAll(`"${name}"`, `"${own}"`)
    .replaceAll(uid, randomUUID())
    .replace(/\.\d{6}Z/g, `.${micros}Z`);
  const { spec, status } = JSON.parse(renamed);
  const value = renamed.replace(
    status.mcad.checked.items,
    createHash('sha256')
      .update(JSON.stringify([spec.resources, undefined]))
      .digest('hex'),
  );
  const { group, plural } = APP_WRAPPERS;
  const key = `/registry/${group}/${plural}/${namespace}/${own}`;
  return { request_put: { key: encode(key), value: encode(value) } };
}

/** Straight into etcd, which takes a small part of the time that a create and a status would. */
async function storeCopies(cluster, originals, count: number) {
  for (let from = 0; from < count; from += PUTS_AT_ONCE) {
    const success = indexes(Math.min(PUTS_AT_ONCE, count - from)).map(each =>
      copyOf(originals[(from + each) % originals.length], from + each),
    );
    await callEtcd(cluster, 'txn', { success });
  }
}

/** It leaves no controller running. */
export async function fillCluster(cluster, size, tell: (step: string) => void) {
  await addTeams(cluster, size);
  const add = (n: number) =>
    cluster.nodes.add({
      name: `node-${n}`,
      ...{
        cpu: 96,
        memory: '1Ti',
        gpus: 8,
        labels: placeOf((n * 16) / NODES_OF_A_RACK),
      },
    });
  await inParallel(indexes(size.nodes), add, 100);
  tell(`${size.nodes} nodes and ${teamsOf(size)} teams`);

  const wrappers = await follow(cluster, APP_WRAPPERS);
  const { process: controller } = await startController(cluster, CONTROLLER);
  const running = indexes(size.nodes / PODS_OF_A_RUNNING_JOB);
  await submit(
    cluster,
    running.map(index => runningJob(size, index)),
  );
  await untilCount(
    wrappers,
    running.length,
    ({ status }) => status?.running === PODS_OF_A_RUNNING_JOB,
    PATIENCE.timeoutMs,
  );
  tell(`${running.length} jobs run`);

  const submitted = indexes(Math.ceil(size.waiting / COPIES));
  await submit(
    cluster,
    submitted.map(index => waitingJob(size, `job-${index}`, index)),
  );
  await untilCount(
    wrappers,
    submitted.length,
    ({ status }) => status?.mcad?.waiting,
  );
  await wrappers.stop();
  controller.kill();
  await controller.exited;
  const { items } = await cluster.client.list(APP_WRAPPERS);
  const originals = items.filter(({ status }) => status.mcad.waiting);
  await storeCopies(cluster, originals, size.waiting - originals.length);
  tell(`${size.waiting} jobs wait`);
}
