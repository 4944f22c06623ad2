import {
  APP_WRAPPERS,
  QUEUE_STATUS_NAME,
  QUEUE_STATUSES,
  viewWrapper,
  type AppWrapper,
  type QueueStatus,
  type WrapperView,
} from '@mcad/core';
import type { DemoStage } from './DemoStage';

const GPU = 'nvidia.com/gpu';

async function workOf({ cluster }: DemoStage, namespace: string) {
  const { items } = await cluster.client.list<AppWrapper>(APP_WRAPPERS, {
    namespace,
  });
  return items.map(each => viewWrapper(each));
}

const runs = ({ stage }: WrapperView) => stage === 'Running';

/** Waits until QueueStatus, which `quota` and `explain` read, has these figures for a team. */
function summarySays(
  stage: DemoStage,
  team: string,
  gpus: number,
  waiting: number,
) {
  return stage.until(
    `${team} used ${gpus} GPUs, with ${waiting} waiting`,
    async () => {
      const { status } = await stage.cluster.client.get<QueueStatus>(
        QUEUE_STATUSES,
        { name: QUEUE_STATUS_NAME },
      );
      const node = status?.quotas?.[0]?.nodes.find(({ name }) => name === team);
      return node?.waiting === waiting && Number(node.used[GPU] ?? 0) === gpus;
    },
  );
}

const visionRuns = (stage: DemoStage) =>
  stage.until("both of vision's jobs ran", async () =>
    (await workOf(stage, 'vision')).every(runs),
  );

/** One team borrows the other's idle GPUs, and gives them back. It needs `--preemption`. */
export async function tellQuotaStory(stage: DemoStage): Promise<void> {
  stage.say(
    'Two teams are owed 4 GPUs each. While speech is idle, vision borrows its share.',
  );
  await stage.kubectl('apply -f examples/quota/tree.yaml');
  await summarySays(stage, 'vision', 0, 0);
  await stage.kubectl('apply -f examples/quota/vision.yaml');
  await visionRuns(stage);
  await summarySays(stage, 'vision', 8, 0);
  await stage.kubectl('mcad quota');

  stage.say('speech has work now, and gets its share back.');
  await stage.kubectl('mcad fit -f examples/quota/speech.yaml');
  await stage.kubectl('mcad submit -f examples/quota/speech.yaml');
  await stage.until('transcribe ran', async () =>
    (await workOf(stage, 'speech')).some(runs),
  );
  await summarySays(stage, 'speech', 4, 0);
  await summarySays(stage, 'vision', 4, 1);
  const victim = (await workOf(stage, 'vision')).find(each => !runs(each));
  await stage.kubectl(`mcad explain ${victim?.name} -n vision`);

  stage.say('When speech no longer needs its GPUs, vision borrows them again.');
  await stage.kubectl('mcad delete transcribe -n speech');
  await visionRuns(stage);
  await stage.kubectl('mcad list -n vision');
  await stage.kubectl('delete -f examples/quota/vision.yaml');
}
