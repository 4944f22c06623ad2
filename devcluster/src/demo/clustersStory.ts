import { listMembers, readQueue } from '@mcad/client';
import { APP_WRAPPERS, viewWrapper, type AppWrapper } from '@mcad/core';
import type { WrapperStage } from '@mcad/core/testing';
import assert from 'node:assert';
import type { DemoClusters } from './DemoClusters';
import type { DemoStage } from './DemoStage';

async function viewOf({ cluster }: DemoStage, name: string) {
  const ref = { namespace: 'default', name };
  return viewWrapper(await cluster.client.get<AppWrapper>(APP_WRAPPERS, ref));
}

const reaches = (
  stage: DemoStage,
  name: string,
  goal: WrapperStage,
  on: string,
) =>
  stage.until(`${name} was ${goal} on ${on}`, async () => {
    const view = await viewOf(stage, name);
    return view.stage === goal && view.member === on;
  });

const submit = (stage: DemoStage, name: string) =>
  stage.kubectl(`mcad submit -f examples/clusters/${name}.yaml`);

/** The hub writes its figures at most every two seconds, and the screen should not show them lagging. */
async function showStatus(stage: DemoStage) {
  await stage.until('the summary caught up', async () => {
    const { cluster, running } = (await readQueue(stage.cluster.client)).queue;
    return (cluster?.members ?? []).every(
      ({ name, state, wrappers }) =>
        state === 'Ready' &&
        wrappers === running.filter(({ member }) => member === name).length,
    );
  });
  await stage.kubectl('mcad status');
}

/** Makes each cluster of the fleet a member of the hub. */
export async function addMembers(
  stage: DemoStage,
  { members }: DemoClusters,
): Promise<void> {
  stage.say('The hub gets an account on each member, for one namespace.');
  for (const name of [...members.keys()].sort()) {
    await stage.kubectl(
      `mcad clusters add ${name} --namespaces default --label region=${name}`,
    );
  }
}

/** Leaves a job running on each of two members, and a third waiting. */
export async function placeWork(stage: DemoStage): Promise<void> {
  stage.say('Only east has GPUs, and prepare asks for the region west.');
  await submit(stage, 'train');
  await submit(stage, 'prepare');
  await reaches(stage, 'train', 'Running', 'east');
  await reaches(stage, 'prepare', 'Running', 'west');
  await stage.kubectl('mcad logs train');

  stage.say('tune fits nowhere, so it waits on the hub.');
  await submit(stage, 'tune');
  await stage.until('tune had a reason for each member', async () =>
    Boolean((await viewOf(stage, 'tune')).memberReasons),
  );
  await stage.kubectl('mcad explain tune');
  await showStatus(stage);
}

async function loseMember(stage: DemoStage, { members }: DemoClusters) {
  const west = members.get('west');
  assert(west, 'there should be a member west');
  stage.say("west's API server dies. The hub does not run its work again.");
  await west.stopApiServer();
  await reaches(stage, 'prepare', 'Unknown', 'west');
  await stage.until('west showed as unreachable', async () => {
    const { items } = await listMembers(stage.cluster.client);
    return items.some(({ state }) => state === 'Unreachable');
  });
  await stage.kubectl('mcad clusters');
  await stage.kubectl('mcad list');

  stage.say('Meanwhile, tune takes the first GPUs that come free.');
  await stage.kubectl('mcad delete train');
  await reaches(stage, 'tune', 'Completed', 'east');

  stage.say('west is back, and the hub catches up.');
  await west.startApiServer();
  await reaches(stage, 'prepare', 'Running', 'west');
  const { attempts } = await viewOf(stage, 'prepare');
  assert.equal(attempts, 1, 'prepare should have started only once');
  await showStatus(stage);
}

/** One queue for several clusters, of which one goes away for a while. */
export async function tellClustersStory(
  stage: DemoStage,
  fleet: DemoClusters,
): Promise<void> {
  await addMembers(stage, fleet);
  await placeWork(stage);
  await loseMember(stage, fleet);
}
