// The floor. It decides nothing, and makes the three writes that any queue of wrappers needs.
import { JOBS, KubeClient, loadConnection, WatchCache } from '@mcad/client';
import { APP_WRAPPERS } from '@mcad/core';
import { controllerReference } from '@mcad/core/testing';

const WORKERS = 16;

async function relay(client: KubeClient, wrapper) {
  const admitted = await client.replaceStatus(APP_WRAPPERS, wrapper, {
    state: 'Pending',
    canrun: true,
  });
  const [{ generictemplate: job }] = wrapper.spec.resources.GenericItems;
  const ownerReferences = [controllerReference(APP_WRAPPERS, wrapper)];
  await client.create(JOBS, wrapper.metadata.namespace, {
    ...job,
    metadata: { ...job.metadata, ownerReferences },
  });
  await client.replaceStatus(APP_WRAPPERS, admitted, {
    state: 'Running',
    canrun: true,
  });
}

async function main() {
  const client = new KubeClient(await loadConnection(), { userAgent: 'relay' });
  const wrappers = new WatchCache(client, APP_WRAPPERS);
  const waiting: unknown[] = [];
  let busy = 0;
  const work = async () => {
    busy += 1;
    while (waiting.length) await relay(client, waiting.shift());
    busy -= 1;
  };
  wrappers.onChange((previous, current) => {
    if (previous || !current) return;
    waiting.push(current);
    if (busy < WORKERS) void work();
  });
  wrappers.start();
  await wrappers.whenSynced();
  console.log('ready');
}

void main();
