import { setTimeout as sleep } from 'node:timers/promises';
import { NODES } from '@mcad/client';
import {
  APP_WRAPPERS,
  hasPodEnded,
  holdingRolloutOf,
  ROLLOUT_LABELS,
  WRAPPER_UID_LABEL,
} from '@mcad/core';
import { wrappedJob } from './wrappers';

/** Applies an agent with this `strategy.busyNodes`. */
export function applyWith(agent, image, busyNodes, options = {}) {
  const manifest = agent.manifest(image, options);
  manifest.spec.strategy.busyNodes = busyNodes;
  return agent.patch(manifest, { strategy: 'apply', force: true });
}

export async function heldNodes({ client }) {
  const { items } = await client.list(NODES);
  return items.filter(holdingRolloutOf).map(({ metadata }) => metadata.name);
}

export const isRunningJob = pod =>
  pod.metadata.labels?.[WRAPPER_UID_LABEL] &&
  pod.spec.nodeName &&
  !hasPodEnded(pod);

/** By UID, the job pods that were on a node when its agent was deleted. */
export function recordDisturbed(pods) {
  const disturbed = new Map();
  pods.onChange((was, is) => {
    const isGoing =
      was?.metadata.labels?.[ROLLOUT_LABELS.daemonSet] &&
      !was.metadata.deletionTimestamp &&
      (!is || is.metadata.deletionTimestamp);
    if (!isGoing) return;
    for (const pod of pods.list().filter(isRunningJob)) {
      if (pod.spec.nodeName === was.spec.nodeName) {
        disturbed.set(pod.metadata.uid, pod);
      }
    }
  });
  return disturbed;
}

/** Keeps `depth` wrappers unfinished, each with the options for its number. Returns the way to stop. */
export function streamJobs(client, wrappers, { depth, optionsOf }) {
  const stop = new AbortController();
  let submitted = 0;
  const finished = () =>
    wrappers.list().filter(({ status }) => status?.mcad?.phase === 'Finished');
  const stream = (async () => {
    while (!stop.signal.aborted) {
      if (submitted - finished().length >= depth) await sleep(50);
      else {
        const wrapper = wrappedJob(`job-${++submitted}`, optionsOf(submitted));
        await client.create(APP_WRAPPERS, undefined, wrapper);
      }
    }
  })();
  return () => {
    stop.abort();
    return stream;
  };
}
