// What an agent that is Ready can do to the node around it.
import type { WatchCache } from '@mcad/client';
import { SIM } from './behaviour';
import type { BoundPod } from './podStatus';

const nodeIfMarked =
  (annotation: string) =>
  ({ metadata, spec }: BoundPod) =>
    metadata.annotations?.[annotation] === 'true' ? spec.nodeName : undefined;

/** Finds the harmful pods on a node. */
export const HARM_INDEXES = {
  loseGpus: nodeIfMarked(SIM.loseGpus),
  failJobs: nodeIfMarked(SIM.failJobs),
};

export function isHarmed(
  pods: WatchCache<BoundPod>,
  harm: keyof typeof HARM_INDEXES,
  node: string,
): boolean {
  return pods.byIndex(harm, node).length > 0;
}

/** The pod as it behaves on its node: a job that starts beside a harmful agent is told to fail. */
export function underHarm(pods: WatchCache<BoundPod>, pod: BoundPod): BoundPod {
  const { metadata, spec } = pod;
  const isVictim =
    spec.restartPolicy === 'Never' &&
    pods
      .byIndex('failJobs', spec.nodeName ?? '')
      .some(
        agent => agent.metadata.creationTimestamp <= metadata.creationTimestamp,
      );
  if (!isVictim) return pod;
  const annotations = { ...metadata.annotations, [SIM.fail]: 'true' };
  return { ...pod, metadata: { ...metadata, annotations } };
}
