// How long a real Backstage backend takes to answer a page of 5,000 wrappers, over HTTP.
import { APP_WRAPPERS } from '@mcad/core';
import assert from 'node:assert';
import { cpus, totalmem } from 'node:os';
import { wrappedJob } from '../e2e/__fixtures__/wrappers';
import {
  bundleBackend,
  portalAccount,
  startBackend,
} from '../portal/__fixtures__/backend/startBackend';
import { eventually, startDevCluster, type DevCluster } from '../src';

const WRAPPERS = 5000;
const NAMESPACES = Array.from({ length: 10 }, (_, index) => `team-a${index}`);
const REQUESTS = 100;
const TARGET_MS = 100;

/** The user `owner` gets a conditional answer from the policy, and owns every namespace. */
const CASES = [
  ['First page, in queue order', 'allowed', ''],
  ['The same under the owner rule', 'owner', ''],
  ['Last page of 200, by name', 'owner', 'sort=name&limit=200&offset=4800'],
  ['Search and label selector', 'owner', 'search=job-1&labelSelector=!x'],
] as const;

const wrapperAt = (index: number) =>
  wrappedJob(`job-${index}`, {
    namespace: NAMESPACES[index % NAMESPACES.length],
    priority: index % 7,
    gpus: 1,
  });

async function fill(cluster: DevCluster) {
  await Promise.all(NAMESPACES.map(name => cluster.createNamespace(name)));
  let next = 0;
  const submit = async () => {
    while (next < WRAPPERS)
      await cluster.client.create(APP_WRAPPERS, undefined, wrapperAt(next++));
  };
  await Promise.all(Array.from({ length: 16 }, submit));
}

/** One wrapper changes before each request, so that no answer could be an earlier one. */
async function measure(cluster: DevCluster, request: () => Promise<unknown>) {
  const times: number[] = [];
  for (let index = 0; index < REQUESTS; index++) {
    await cluster.client.patch(APP_WRAPPERS, wrapperAt(index).metadata, {
      spec: { priority: Date.now() % 1000 },
    });
    const started = performance.now();
    await request();
    times.push(performance.now() - started);
  }
  times.sort((a, b) => a - b);
  const at = (share: number) =>
    Math.round(times[Math.ceil(share * REQUESTS) - 1]);
  return { median: at(0.5), p95: at(0.95), slowest: at(1) };
}

async function run(cluster: DevCluster) {
  const { kubeconfig } = await portalAccount(cluster);
  const mcad = {
    clusters: [{ name: 'bench', kubeconfig }],
    owners: [{ group: 'team-a', namespaces: ['team-a*'] }],
  };
  const [portal] = await Promise.all([
    startBackend(cluster, {
      bundle: bundleBackend('bench-backend'),
      config: { mcad },
    }),
    fill(cluster),
  ]);
  await eventually(async () => {
    assert.equal(
      (await portal.mcad('owner', '/wrappers?limit=0')).body.total,
      WRAPPERS,
    );
  });

  const results = {};
  for (const [title, user, query] of CASES) {
    await portal.token(user);
    results[title] = await measure(cluster, async () => {
      const { body } = await portal.mcad(user, `/wrappers?${query}`);
      assert.equal(body.items.length, body.limit);
    });
  }
  const memory = Math.round(totalmem() / 2 ** 30);
  console.log(
    `${cpus().length} cores of ${cpus()[0].model}, ${memory} GiB, Node ${process.version}`,
  );
  console.log(
    `Milliseconds over ${REQUESTS} requests each, with ${WRAPPERS} wrappers:`,
  );
  console.table(results);
  for (const [title] of CASES)
    assert(
      results[title].p95 < TARGET_MS,
      `"${title}" is over ${TARGET_MS} ms`,
    );
}

startDevCluster({ manifests: ['controller/deploy/install.yaml'], nodes: [] })
  .then(cluster => run(cluster).finally(() => cluster.stop()))
  .catch(error => {
    console.error(error);
    process.exitCode = 1;
  });
