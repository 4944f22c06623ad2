import { PODS, readRollout } from '@mcad/client';
import { WRAPPER_UID_LABEL, type Pod } from '@mcad/core';
import type { RolloutState } from '@mcad/core/testing';
import type { DemoStage } from './DemoStage';

const DRIVER = { namespace: 'default', name: 'driver' };
const UPDATE = 'examples/canary/driver-update.yaml';

const reaches = (stage: DemoStage, state: RolloutState) =>
  stage.until(`the driver was "${state}"`, async () => {
    const { rollout } = await readRollout(stage.cluster.client, DRIVER);
    return rollout.state === state;
  });

/** An update of the GPU driver takes the idle node first, and waits for the job on the other. */
export async function tellDriverStory(stage: DemoStage): Promise<void> {
  stage.say('A GPU driver runs on both nodes, and a training job on one.');
  await stage.kubectl('apply -f examples/canary/driver.yaml');
  await stage.kubectl(
    'mcad submit -f examples/canary/training.yaml --expected 20m',
  );
  await reaches(stage, 'Up to date');
  await stage.until('training ran alone', async () => {
    const { items } = await stage.cluster.client.list<Pod>(PODS);
    const jobs = items.filter(
      ({ metadata, status }) =>
        metadata.labels?.[WRAPPER_UID_LABEL] && status?.phase === 'Running',
    );
    return (
      jobs.length === 1 && jobs[0]?.metadata.labels?.['job-name'] === 'training'
    );
  });

  stage.say(
    'Restarting the driver would kill the job. What would an update do?',
  );
  await stage.kubectl(`mcad canary plan -f ${UPDATE}`);
  await stage.kubectl(`apply -f ${UPDATE}`);
  await reaches(stage, 'At a gate');
  await stage.kubectl('mcad canary advance driver');
  await reaches(stage, 'Waiting for jobs');
  await stage.kubectl('mcad canary explain driver');

  stage.say('Once the job is gone, its node gets the new driver too.');
  await stage.kubectl('mcad delete training');
  await stage.kubectl('mcad canary status driver --wait --timeout 2m');
  await stage.kubectl(`delete -f ${UPDATE}`);
}
