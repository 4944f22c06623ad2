import assert from 'node:assert';
import {
  APP_WRAPPERS,
  countByState,
  QUEUE_STATUS_NAME,
  QUEUE_STATUSES,
  sameJson,
  type AppWrapper,
  type QueueStatus,
} from '@mcad/core';
import type { AppWrapperStatus } from '@mcad/core/testing';
import type { DemoStage } from './DemoStage';

const JOBS = ['finetune', 'pretrain', 'embed', 'evaluate', 'hotfix'] as const;
type JobName = (typeof JOBS)[number];

async function statusOf({ cluster }: DemoStage, name: JobName) {
  const ref = { namespace: 'default', name };
  return (await cluster.client.get<AppWrapper>(APP_WRAPPERS, ref)).status ?? {};
}

const expecting =
  (words: string, isSo: (status: AppWrapperStatus) => boolean) =>
  (stage: DemoStage, name: JobName) =>
    stage.until(`${name} ${words}`, async () =>
      isSo(await statusOf(stage, name)),
    );

const hasRun = expecting('ran', status =>
  Boolean(status.controllerfirstdispatchtimestamp),
);
const waits = expecting('waited', status => Boolean(status.mcad?.waiting));
const completes = expecting('completed', ({ state }) => state === 'Completed');

const submit = (stage: DemoStage, name: JobName) =>
  stage.kubectl(`apply -f examples/queue/${name}.yaml`);

/** The summary is written at most every two seconds, and the screen should not show it lagging. */
async function showStatus(stage: DemoStage): Promise<void> {
  const { client } = stage.cluster;
  await stage.until('the summary caught up', async () => {
    const { items } = await client.list<AppWrapper>(APP_WRAPPERS);
    const { status } = await client.get<QueueStatus>(QUEUE_STATUSES, {
      name: QUEUE_STATUS_NAME,
    });
    return sameJson(status?.counts, countByState(items));
  });
  await stage.kubectl('mcad status');
}

async function assertStartedBefore(
  stage: DemoStage,
  first: JobName,
  then: JobName,
) {
  const admittedAt = async (name: JobName) =>
    Date.parse((await statusOf(stage, name)).mcad?.admittedAt ?? '');
  assert(
    (await admittedAt(first)) < (await admittedAt(then)),
    `${first} should have started before ${then}`,
  );
}

/** Five jobs ask for 25 GPUs on a cluster of 8. */
export async function tellQueueStory(stage: DemoStage): Promise<void> {
  stage.say('finetune takes 6 of the 8 GPUs. Two more jobs have to wait.');
  await submit(stage, 'finetune');
  await hasRun(stage, 'finetune');
  for (const name of ['pretrain', 'embed'] as const) {
    await submit(stage, name);
    await waits(stage, name);
  }
  await showStatus(stage);

  stage.say('A small job passes them, and an urgent one goes to the front.');
  await submit(stage, 'evaluate');
  await submit(stage, 'hotfix');
  await hasRun(stage, 'evaluate');
  await waits(stage, 'hotfix');
  await showStatus(stage);

  stage.say('As jobs finish, the next ones get their GPUs.');
  await hasRun(stage, 'hotfix');
  await showStatus(stage);

  for (const name of JOBS) await completes(stage, name);
  await assertStartedBefore(stage, 'evaluate', 'pretrain');
  await assertStartedBefore(stage, 'hotfix', 'pretrain');
  stage.say('All five have run.');
  await showStatus(stage);
}
